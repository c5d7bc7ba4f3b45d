package sample

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const maxRequest = 2 << 20

// handler answers one operation. Its input already fits the operation's schema.
type handler func(c *call, input []byte) (any, error)

// handlers has one entry for each operation in api/.
var handlers = map[string]handler{
	"getMe":     plain(getMe),
	"createKey": taking(createKey),
	"deleteKey": plain(deleteKey),

	"listResumes":          taking(listResumes),
	"listResumeTags":       plain(listResumeTags),
	"createResume":         taking(createResume),
	"importResume":         taking(createResume),
	"duplicateResume":      taking(duplicateResume),
	"getResume":            plain(getResume),
	"updateResume":         taking(updateResume),
	"patchResume":          taking(patchResume),
	"setResumeLocked":      taking(setResumeLocked),
	"deleteResume":         plain(deleteResume),
	"listResumeVersions":   plain(listResumeVersions),
	"restoreResumeVersion": plain(restoreResumeVersion),
	"downloadResumePdf":    taking(downloadResumePdf),
	"getResumeStatistics":  plain(getResumeStatistics),
	"getResumeAnalysis":    plain(getResumeAnalysis),
	"analyzeResume":        plain(analyzeResume),
	"uploadPhoto":          uploadPhoto,

	"listFolders":  plain(listFolders),
	"createFolder": taking(createFolder),
	"deleteFolder": plain(deleteFolder),
	"moveResume":   taking(moveResume),

	"listApplications":     taking(listApplications),
	"getApplication":       plain(applications.requested),
	"addJob":               taking(addJob),
	"updateApplication":    taking(updateApplication),
	"applyToJob":           plain(applyToJob),
	"submitApplication":    plain(submitApplication),
	"draftJobSearch":       taking(draftJobSearch),
	"getJobSearch":         plain(searches.requested),
	"startJobSearch":       plain(startJobSearch),
	"listDiscoveryMatches": plain(listDiscoveryMatches),

	"listSubmissions":  taking(listSubmissions),
	"getSubmission":    plain(getSubmission),
	"getEvidence":      taking(getEvidence),
	"createProposal":   taking(createProposal),
	"createUploadLink": plain(createUploadLink),
	"listAttachments":  plain(listAttachments),
	"importAttachment": taking(importAttachment),
	"getJob":           plain(jobs.requested),
	"createExport":     taking(createExport),
	"getExport":        plain(getExport),
	"downloadExport":   plain(downloadExport),
}

func plain[Out any](answer func(*call) (Out, error)) handler {
	return func(c *call, _ []byte) (any, error) { return answer(c) }
}

func taking[In, Out any](answer func(*call, In) (Out, error)) handler {
	return func(c *call, input []byte) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, badRequest("The input cannot be read: %v.", err)
		}
		return answer(c, in)
	}
}

// whole is an integer of the input. To JSON Schema 1.0 is one too, and some clients send it so.
type whole int

func (w *whole) UnmarshalJSON(number []byte) error {
	*w = whole(gjson.ParseBytes(number).Int())
	return nil
}

// nothing is the reply that is sent as 204.
type nothing struct{}

// pdfFile is a reply that is sent as a download.
type pdfFile struct {
	name    string
	content []byte
}

// inputValidators are shared by every Product of the process.
var inputValidators = sync.OnceValue(func() map[string]validator {
	validators := map[string]validator{}
	for id, op := range contract.Operations {
		if op.Input != nil {
			validators[id] = validatorOf(op.Input)
		}
	}
	return validators
})

func (p *Product) routeAPI() {
	for id, op := range contract.Operations {
		p.mux.Handle(strings.Replace(op.Route, " ", " "+apiBase, 1), p.operation(op, inputValidators()[id], handlers[id]))
	}
	p.mux.HandleFunc("GET "+apiBase+"/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, json.RawMessage(OpenAPI))
	})
	p.mux.HandleFunc(apiBase+"/", func(w http.ResponseWriter, _ *http.Request) {
		sendProblem(w, table[nothing]("route").missing())
	})
}

func (p *Product) operation(op operation, validate validator, answer handler) http.HandlerFunc {
	query := op.Input.members()
	inQuery := strings.HasPrefix(op.Route, http.MethodGet)
	return func(w http.ResponseWriter, r *http.Request) {
		// The network is left out of the transaction, so that a slow client holds up nobody.
		input, err := io.ReadAll(r.Body)
		if err != nil {
			sendProblem(w, unreadable(err))
			return
		}
		if inQuery {
			input = queryAsJSON(r.URL.Query(), query)
		}
		var reply any
		c := &call{request: r, header: w.Header()}
		err = p.transact(c, func() (err error) {
			if err = c.authenticate(op.schemes()); err == nil && validate != nil {
				err = validate(input)
			}
			if err == nil {
				reply, err = answer(c, input)
			}
			return err
		})
		if err != nil {
			sendProblem(w, err)
			return
		}
		send(w, http.StatusOK, reply)
	}
}

// queryAsJSON gives each parameter the type that its schema asks for, where it can.
func queryAsJSON(query url.Values, declared members) []byte {
	input := object{}
	for name, values := range query {
		switch kind := gjson.GetBytes(declared.Properties[name], "type").Str; {
		case kind == "array":
			input[name] = values
		case kind == "integer" && json.Valid([]byte(values[0])):
			input[name] = json.RawMessage(values[0])
		default:
			input[name] = values[0]
		}
	}
	return must(encode(input))
}

func sendProblem(w http.ResponseWriter, err error) {
	p := problemOf(err)
	send(w, p.Status, p)
}

func send(w http.ResponseWriter, status int, reply any) {
	switch reply := reply.(type) {
	case nothing:
		w.WriteHeader(http.StatusNoContent)
	case pdfFile:
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": reply.name + ".pdf"}))
		_, _ = w.Write(reply.content)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(must(encode(reply)))
	}
}
