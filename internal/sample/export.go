package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type export struct {
	ID           string `json:"id"`
	SubmissionID string `json:"submission_id"`
	JobID        string `json:"job_id"`
	Status       string `json:"status"`
	Revision     int    `json:"revision"`
}

// artifact is an export with the content that was approved.
type artifact struct {
	export
	Sheet sheet
}

const artifacts table[artifact] = "export"

type exportRequest struct {
	idempotent
	Revision    whole `json:"expected_revision"`
	Fingerprint string
}

func createExport(c *call, in exportRequest) (export, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return export{}, err
	}
	return once(c, in.idempotent, fmt.Sprintln(s.ID, in.Revision, in.Fingerprint), func() (export, error) {
		if s.Approved == "" {
			return export{}, refuse(http.StatusConflict, "APPROVAL_REQUIRED", "Nobody has approved this submission.")
		}
		if s.Approved != s.Fingerprint || in.Fingerprint != s.Fingerprint || int(in.Revision) != s.Revision {
			return export{}, refuse(http.StatusConflict, "APPROVAL_STALE", "The revision and fingerprint are not those of a current approval.")
		}
		j, err := recordJob(c, "export", s.ID)
		a := artifact{export{newID(), s.ID, j.ID, "ready", s.Revision}, s.exported()}
		return a.export, cmp.Or(err, artifacts.put(c, s.ID, a.ID, a))
	})
}

// exported is what a client gets of the submission.
func (s submission) exported() sheet {
	mask := s.mask()
	out := sheet{Name: "Candidate", Headline: mask.apply(s.Role), Color: "#1f5f8b"}
	for _, f := range s.Fields {
		if !slices.Contains(contactPaths, f.Path) {
			title := strings.ToUpper(f.Path[1:2]) + f.Path[2:]
			out.Sections = append(out.Sections, section{Key: "plain", Title: title, Entries: []entry{plainEntry(mask.apply(f.Value))}})
		}
	}
	return out
}

func getExport(c *call) (export, error) {
	a, err := artifacts.requested(c)
	return a.export, err
}

func downloadExport(c *call) (pdfFile, error) {
	a, err := artifacts.requested(c)
	if err != nil {
		return pdfFile{}, err
	}
	return a.Sheet.pdf("submission-"+a.SubmissionID, sharedTypesetter())
}

type idempotent struct {
	Key string `json:"idempotency_key"`
}

type receipt struct {
	Request string
	Result  json.RawMessage
}

const receipts table[receipt] = "receipt"

// once does work the first time that it sees a key, and repeats the result for the same request.
func once[T any](c *call, in idempotent, request string, work func() (T, error)) (result T, err error) {
	id := hash(c.user.ID, in.Key)
	earlier, err := receipts.getOrZero(c, id)
	switch {
	case err != nil:
		return result, err
	case earlier.Request == request:
		err = json.Unmarshal(earlier.Result, &result)
		return result, err
	case earlier.Result != nil:
		return result, refuse(http.StatusConflict, "IDEMPOTENCY_CONFLICT", "This idempotency key was used for a different request.")
	}
	if result, err = work(); err != nil {
		return result, err
	}
	return result, receipts.put(c, "", id, receipt{request, must(encode(result))})
}
