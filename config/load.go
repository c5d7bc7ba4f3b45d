package config

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

//go:embed profiles
var builtIn embed.FS

// BuiltIn lists the names of the built-in profiles.
func BuiltIn() []string {
	files, _ := fs.Glob(builtIn, "profiles/*.yaml") // The pattern is well formed.
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return files
}

// Load reads and checks a built-in profile by its name, or any other by its path.
func Load(nameOrPath string) (*Profile, error) {
	source, data, err := file{name: "."}.profile(nameOrPath)
	if err != nil {
		return nil, err
	}
	return load(source, data)
}

// Parse is Load for a profile that is already in memory. What it refers to is
// looked for beside name.
func Parse(name string, data []byte) (*Profile, error) {
	return load(file{name: name}, data)
}

func load(source file, data []byte) (*Profile, error) {
	l := loader{files: map[*yaml.Node]file{}}
	root, err := l.loadWithParents(source, data, nil)
	if err != nil {
		return nil, err
	}
	profile := new(Profile)
	if err := l.decode(root, "the profile", reflect.ValueOf(profile).Elem()); err != nil {
		return nil, err
	}
	l.markExpendable(profile.Tools, member(root, "tools"))
	profile.dropUnbacked()
	if err := profile.check(l.position(root)); err != nil {
		return nil, err
	}
	return profile, nil
}

// file is a profile's file, on disk or built in.
type file struct {
	name    string
	builtIn bool
}

// beside reads the file at a path relative to f.
func (f file) beside(name string) (file, []byte, error) {
	if f.builtIn {
		data, err := builtIn.ReadFile(path.Join("profiles", name))
		return file{name: name, builtIn: true}, data, err
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(f.name), name)
	}
	data, err := os.ReadFile(name)
	return file{name: name}, data, err
}

// profile reads the profile that f refers to by name or path.
func (f file) profile(ref string) (file, []byte, error) {
	if slices.Contains(BuiltIn(), ref) {
		return file{builtIn: true}.beside(ref + ".yaml")
	}
	found, data, err := f.beside(ref)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("the profile %q is neither a file nor built in%s", ref, Suggest(ref, BuiltIn()))
	}
	return found, data, err
}

// module reads the jq module that f includes by name: one that is built in, or else a file beside f.
func (f file) module(name string) ([]byte, error) {
	if _, data, err := (file{builtIn: true}).beside(name + ".jq"); err == nil {
		return data, nil
	}
	_, data, err := f.beside(name + ".jq")
	return data, err
}

// source reads the file that a reference names. Unless it starts with a dot,
// one that names no file is left for the upstream to serve.
func (f file) source(ref string, at Position) (Source, error) {
	source := Source{Ref: ref, At: at}
	if ref == "" || source.InDocument() || source.IsURL() {
		return source, nil
	}
	_, data, err := f.beside(ref)
	switch {
	case err == nil:
		source.Data = data
	case !errors.Is(err, fs.ErrNotExist) || strings.HasPrefix(ref, "./") || strings.HasPrefix(ref, "../"):
		return source, at.Errorf("%w", err)
	default:
		if get, err := openapi.Inline("GET " + ref); err != nil || len(get.PathArguments()) > 0 {
			return source, at.Errorf("%q is neither a file nor a path that the upstream can be asked for", ref)
		}
	}
	return source, nil
}

// Suggest ends a sentence about an unknown name with the likely meant one, or
// else with all that there are.
func Suggest(name string, names []string) string {
	if sentence := schema.DidYouMean(name, names); sentence != "" {
		return strings.Replace(sentence, " Did", "; did", 1)
	}
	if len(names) == 0 {
		return "; there are none"
	}
	return "; there are: " + strings.Join(names, ", ")
}

// loader remembers which file each YAML node came from, so that a mistake is
// located even after profiles have been merged.
type loader struct {
	files map[*yaml.Node]file
}

func (l *loader) position(node *yaml.Node) Position {
	return Position{File: l.files[node].name, Line: node.Line}
}

// loadWithParents parses a profile and merges it over those it extends.
func (l *loader) loadWithParents(source file, data []byte, chain []file) (*yaml.Node, error) {
	root, err := l.parse(source, data)
	if err != nil {
		return nil, err
	}
	var base *yaml.Node
	if extends := member(root, "extends"); extends != nil && !isNull(extends) {
		if extends.Value == "" {
			return nil, l.position(extends).Errorf("extends takes one name or file")
		}
		parent, data, err := source.profile(extends.Value)
		if err != nil {
			return nil, l.position(extends).Errorf("%w", err)
		}
		if chain = append(chain, source); slices.Contains(chain, parent) {
			return nil, l.position(extends).Errorf("the profile %q ends up extending itself", extends.Value)
		}
		if base, err = l.loadWithParents(parent, data, chain); err != nil {
			return nil, err
		}
	}
	return l.merge(base, root, 0)
}

var yamlLine = regexp.MustCompile(`^(?:unmarshal errors:\s+)?(?:line (\d+): )?`)

func (l *loader) parse(source file, data []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	var plain any
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(&document)
	if err == nil {
		// Only a full decode refuses repeated keys and aliases that loop or explode.
		err = document.Decode(&plain)
	}
	if errors.Is(err, io.EOF) {
		return nil, Position{source.name, 1}.Errorf("the profile is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%s", source.name, strings.TrimPrefix(yamlLine.ReplaceAllString(openapi.ExplainYAML(err, data), "$1: not valid YAML: "), ":"))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, Position{source.name, max(second.Line, 1)}.Errorf("a profile is one YAML document; remove the second ---")
	}
	if err := findPitfall(source, &document); err != nil {
		return nil, err
	}
	root := l.normalize(document.Content[0], source)
	if root.Kind != yaml.MappingNode {
		return nil, l.position(root).Errorf("a profile is a mapping with keys such as \"tools\"")
	}
	return root, nil
}

// normalize notes the file of each node, and puts what aliases and merge keys
// stand for in their place.
func (l *loader) normalize(node *yaml.Node, source file) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	l.files[node] = source
	for i, child := range node.Content {
		node.Content[i] = l.normalize(child, source)
	}
	if shared := member(node, "<<"); shared != nil {
		remove(node, "<<")
		mappings := shared.Content
		if shared.Kind == yaml.MappingNode {
			mappings = []*yaml.Node{shared}
		}
		for _, mapping := range mappings {
			for key, value := range pairs(mapping) {
				if member(node, key.Value) == nil {
					node.Content = append(node.Content, key, value)
				}
			}
		}
	}
	return node
}
