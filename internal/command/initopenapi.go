package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/draft"
	"github.com/resumegate/resumegate/gateway/outbound"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// describedAPI is an OpenAPI document and where it came from.
type describedAPI struct {
	*openapi.Document
	// ref is how the profile names the document, and origin is the upstream's, at a guess.
	ref, origin string
}

func readOpenAPI(ctx context.Context, source, profile string) (api describedAPI, err error) {
	var data []byte
	if (config.Source{Ref: source}).IsURL() {
		var final *url.URL
		if data, final, err = download(ctx, source); err == nil {
			// The gateway follows no redirect, so the profile names where they ended.
			api.ref, api.origin = final.String(), final.Scheme+"://"+final.Host
		}
	} else if api.ref, err = pathFrom(profile, source); err == nil {
		api.origin = "http://127.0.0.1:3000"
		data, err = os.ReadFile(source)
	}
	if err == nil {
		api.Document, err = openapi.Load(data)
	}
	return api, err
}

// download fetches a document with no credential, as the gateway will.
func download(ctx context.Context, address string) ([]byte, *url.URL, error) {
	const saveIt = "save the document to a file, and give that"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	if request.URL.User != nil {
		return nil, nil, errors.New("a profile cannot hold a user name or password; " + saveIt)
	}
	client := outbound.Trusted(upstream.DefaultTimeout)
	client.CheckRedirect = nil // This request carries no secret, so it may follow redirects.
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, upstream.MaxReply+1))
	switch {
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("it answered %s; if it needs a login, %s", response.Status, saveIt)
	case len(data) > upstream.MaxReply:
		err = fmt.Errorf("it is larger than the %d MiB that a gateway fetches; %s", upstream.MaxReply>>20, saveIt)
	case (&upstream.Reply{Header: response.Header, Body: data}).IsPage():
		err = errors.New("it is a web page; give the URL of the JSON or YAML that the page shows")
	}
	return data, response.Request.URL, err
}

// pathFrom returns the path by which a profile refers to a file. It is relative,
// so that the two can move together. It is absolute if the profile has no file,
// if a symbolic link makes the relative path wrong, or if the file was given by
// an absolute path outside the profile's folder.
func pathFrom(profile, file string) (string, error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it must be a plain file or a URL, since the profile will refer to it")
	}
	wasAbsolute := filepath.IsAbs(file)
	if file, err = filepath.Abs(file); err != nil || profile == "" {
		return file, err
	}
	folder, err := filepath.Abs(filepath.Dir(profile))
	if err != nil {
		return "", err
	}
	relative, _ := filepath.Rel(folder, file) // Where there is none, the test below fails.
	if reached, _ := os.Stat(folder + string(filepath.Separator) + relative); !os.SameFile(info, reached) || wasAbsolute && !filepath.IsLocal(relative) {
		return file, nil
	}
	if filepath.IsLocal(relative) {
		relative = "./" + relative // Without it, a file that goes missing is looked for on the upstream.
	}
	return filepath.ToSlash(relative), nil
}

// operationAt returns the id of the GET that the document lists at a path, or
// else the path. The document's paths start at the base URL though they have a
// leading slash, which in a profile would mean the origin.
func (api describedAPI) operationAt(path string) string {
	for _, o := range api.Operations() {
		if o.Method == http.MethodGet && o.Path == strings.TrimPrefix(path, "GET ") && !o.Public {
			return o.ID
		}
	}
	return path
}

func (api describedAPI) draft(verify string) (profileDraft, error) {
	drafted, err := draft.Profile(api.Document, draft.Options{OpenAPI: api.ref, Verify: api.operationAt(verify)})
	return profileDraft{
		yaml: drafted.YAML, origin: api.origin, basePath: api.BasePath(), keyHeader: api.KeyHeader(),
		notes: bullets("Guessed:", drafted.Guessed) + bullets("Not found:", drafted.Missing),
	}, err
}
