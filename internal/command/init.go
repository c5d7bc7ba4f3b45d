package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/draft/har"
	"github.com/resumegate/resumegate/config/draft/har/archive"
	"github.com/resumegate/resumegate/openapi"
)

func initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init [--har <file>] [--openapi <file or url>] [--output <file>] [--verify <path>]",
		Short: "Drafts a profile from a browser's recording or an OpenAPI document",
		Long: `Drafts a commented profile from a browser's recording of the product (a HAR file),
from an OpenAPI 3 or Swagger 2 document, or from both. It says what it guessed and
what it could not find, and prints the Caddyfile block that uses the draft.

What to record, and what it gives:
  A sign-in with a password      login, with its token or cookies and its CSRF token
  A renewal and a sign-out       login's refresh and logout
  Any other sign-in              a cookie login, or keys if no reply gave the token
  The list, and its second page  list, with its paging
  A resume with every field set  read and the schema
  A change and its save          write, its guard, protect and ignore
  A second save                  after, for a call that follows each save
  Adding, changing and removing  new_ids, and children if items have routes of
    an item                        their own
  A save from a stale tab        a guard inside the record, and what a conflict is
  Creating, copying, renaming    those tools
    and deleting a spare resume

Chrome's default export has no cookies and no Authorization header. From it, a
password sign-in is drafted by its reply, and a session cookie only for common
libraries. A recording with no sign-in and no user gives a login of type none.

In a recorded schema, an object whose keys users seem to choose takes any key.
With --openapi too, that document's schema is copied in its place.`,
		Args: cobra.NoArgs,
	}
	recording := command.Flags().String("har", "", "The network log of a browser that signs in, lists, opens, edits and saves a resume")
	source := command.Flags().String("openapi", "", "The OpenAPI document, as JSON or YAML")
	output := command.Flags().StringP("output", "o", "", "A new file for the profile (default: standard output, with the Caddyfile on standard error)")
	verify := command.Flags().String("verify", "", "The path or operation id of a GET that answers 2xx only to a live API key (default: the resume list, if it needs a key)")
	command.MarkFlagsMutuallyExclusive("har", "verify")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if *source == "" && *recording == "" {
			return errors.New("give --har, with a browser's recording of the product, or give --openapi, with the file or URL of the API's OpenAPI document")
		}
		var api describedAPI
		if *source != "" {
			if api, err = readOpenAPI(command.Context(), *source, *output); err != nil {
				return fmt.Errorf("%s: %w", *source, err)
			}
		}
		var drafted profileDraft
		if *recording != "" {
			drafted, err = draftFromRecording(*recording, api.Document)
		} else {
			drafted, err = api.draft(*verify)
		}
		if err != nil {
			return err
		}
		return drafted.deliver(command, *output)
	}
	return command
}

// profileDraft is a draft of either kind.
type profileDraft struct {
	yaml []byte
	// notes are for its author, and origin and basePath make the upstream.
	notes, origin, basePath string
	// keyHeader is where the OpenAPI document says that a key goes, or "".
	keyHeader string
}

func draftFromRecording(name string, api *openapi.Document) (profileDraft, error) {
	file, err := os.Open(name)
	if err != nil {
		return profileDraft{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > archive.MaxSize {
		return profileDraft{}, fmt.Errorf("%s: %w", name, archive.ErrTooLarge)
	}
	drafted, err := har.Profile(file, api)
	if err != nil {
		return profileDraft{}, fmt.Errorf("%s: %w", name, err)
	}
	return profileDraft{
		yaml: drafted.YAML, origin: drafted.Origin,
		notes: bullets("Seen:", drafted.Seen) + bullets("Guessed:", drafted.Guessed) + bullets("Next:", drafted.Next),
	}, nil
}

// deliver writes the draft to a new file or else to standard output, and then the notes and a Caddyfile.
func (d profileDraft) deliver(command *cobra.Command, output string) (err error) {
	advice := command.OutOrStdout()
	if output == "" {
		_, err = advice.Write(d.yaml)
		advice = command.ErrOrStderr()
	} else {
		err = writeNew(output, d.yaml)
	}
	if err != nil {
		return err
	}
	fmt.Fprint(command.ErrOrStderr(), d.notes)
	name := cmp.Or(output, "profile.yaml")
	profile, err := config.Parse(name, d.yaml)
	if err != nil {
		return fmt.Errorf("the draft is written, but needs correcting before it loads: %w", err)
	}
	_, err = io.WriteString(advice, d.siteBlock(name, cmp.Or(profile.Keys.Header, d.keyHeader), profile.Login.Kind() == config.LoginNone))
	return err
}

func writeNew(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) // Caddy may run as another user.
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; remove it, or give another --output", name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func bullets(heading string, notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return fmt.Sprintf("%s\n- %s\n\n", heading, strings.Join(notes, "\n- "))
}

// headerName matches the names of headers that are safe to print in a Caddyfile.
var headerName = regexp.MustCompile(`^[\w-]+$`)

// siteBlock is a whole Caddyfile for the draft, with its advice in comments.
func (d profileDraft) siteBlock(profile, keyHeader string, noAccounts bool) string {
	profile = filepath.ToSlash(profile)
	if !strings.ContainsAny(profile, "./") {
		profile = "./" + profile // A bare word names a built-in profile.
	}
	if strings.ContainsAny(profile, " \t\"#{}") {
		profile = "`" + profile + "`"
	}
	proxy := "reverse_proxy " + d.origin
	if noAccounts {
		proxy = "# The product has no accounts, so proxy it here only behind basic_auth:\n\t# " + proxy
	}
	filters := "request>headers>X-Api-Key delete"
	if name := http.CanonicalHeaderKey(keyHeader); headerName.MatchString(name) && name != "X-Api-Key" && name != "Authorization" {
		filters += "\n\t\t\trequest>headers>" + name + " delete"
	}
	return fmt.Sprintf(`# For a Caddyfile in this folder. Put in your site and the API's address, then run "mcp check".
{
	# Caddy would log the API key of a request that goes straight to the product and fails.
	log default {
		format filter {
			%[5]s
		}
	}
}

resumes.example.com {
	mcp_gateway https://resumes.example.com/mcp {
		upstream %[1]s%[2]s
		profile %[3]s
	}
	%[4]s
}
`, d.origin, d.basePath, profile, proxy, filters)
}
