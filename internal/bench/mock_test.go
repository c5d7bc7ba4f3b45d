package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/resumegate/resumegate/gateway/document/source/sourcetest"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

const (
	// A user's API key is keyPrefix and their name. With serviceKey, userHeader names them.
	keyPrefix  = "bench_"
	serviceKey = "service-key"
	userHeader = "X-User"
	// lastMember ends each of the mock's replies, so that a whole one can be told from a part.
	lastMember = "endOfReply"
	mostListed = 200
)

// mock is the upstream: a resume API in memory that does as little as it can.
// Each user has one resume to edit, whose id is the user's name.
type mock struct {
	*http.ServeMux
	url     string
	resumes sync.Map
}

type stored struct {
	sync.Mutex
	data    string
	version int
	// requests counts those of its user.
	requests int
	// restless resumes have a new version at each read, as if someone kept editing them.
	restless bool
	// other is the content of every other resume in the user's list, which has count rows. The PDF has count pages.
	other string
	count int
	// tree is the resume as child resources.
	tree *sourcetest.Product
}

func (s *stored) updatedAt() string { return fmt.Sprintf("2026-01-01T00:00:00.%09dZ", s.version) }

func startMock(t testing.TB) *mock {
	m := &mock{ServeMux: http.NewServeMux()}
	var document any
	check(t, yaml.Unmarshal(must(os.ReadFile("testdata/openapi.yaml"))(t), &document))
	openAPI := string(must(json.Marshal(document))(t))
	m.HandleFunc("GET /api/openapi.json", func(w http.ResponseWriter, _ *http.Request) { send(w, openAPI) })
	m.HandleFunc("GET /bytes/{count}", func(w http.ResponseWriter, r *http.Request) {
		count, _ := strconv.Atoi(r.PathValue("count")) // The caller checks what it gets.
		send(w, filler[:count])
	})

	var days, rows []string
	for day := range 20 {
		days = append(days, fmt.Sprintf(`{"day":"2026-01-%02d","views":%d,"downloads":%d}`, day+1, 100+day*7, 10+day))
	}
	for i := range mostListed {
		rows = append(rows, fmt.Sprintf(`{"id":"resume-%d","name":"Résumé for \"Example\" %[1]d","slug":"example-%[1]d","tags":["draft","engineering"],`+
			`"isPublic":false,"isLocked":false,"createdAt":"2026-01-01T00:00:00.000Z","updatedAt":"2026-01-02T00:00:00.000Z"}`, i))
	}
	statistics := rawjson.Array(days)
	m.route("GET /api/me", func(w http.ResponseWriter, _ *http.Request, user string, _ *stored) {
		send(w, `{"id":"`, user, `","email":"`, user, `@example.com"}`)
	})
	m.route("GET /api/resumes", func(w http.ResponseWriter, _ *http.Request, _ string, resume *stored) {
		send(w, rawjson.Array(rows[:resume.count]))
	})
	m.route("GET /api/resumes/{id}/statistics", func(w http.ResponseWriter, _ *http.Request, user string, _ *stored) {
		send(w, `{"id":"`, user, `","days":`, statistics, `,"`+lastMember+`":true}`)
	})
	m.route("GET /api/resumes/{id}", sendResume)
	m.route("PATCH /api/resumes/{id}", patchResume)
	m.serveTheRest(t)

	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

var filler = strings.Repeat("x", 1<<20)

// route serves a pattern to known users, with their resume locked.
func (m *mock) route(pattern string, serve func(w http.ResponseWriter, r *http.Request, user string, resume *stored)) {
	m.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		key := cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if cookie, err := r.Cookie(sessionCookie); err == nil {
			key = cookie.Value
		}
		user, keyed := strings.CutPrefix(key, keyPrefix)
		if key == serviceKey {
			user, keyed = r.Header.Get(userHeader), true
		}
		found, known := m.resumes.Load(user)
		if !keyed || !known {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if id := r.PathValue("id"); id != "" && id != user && !strings.HasPrefix(id, "resume-") {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		resume := found.(*stored)
		resume.Lock()
		defer resume.Unlock()
		resume.requests++
		serve(w, r, user, resume)
	})
}

// requests returns how many a user has made.
func (m *mock) requests(user string) (count int) {
	m.with(user, func(resume *stored) { count = resume.requests })
	return count
}

// addUser makes a user whose resumes have this content.
func (m *mock) addUser(data string) string {
	user := fmt.Sprint("user-", serial())
	m.resumes.Store(user, &stored{data: data, other: data})
	return user
}

// with calls a function on a user's resume, which it locks.
func (m *mock) with(user string, use func(*stored)) {
	found, _ := m.resumes.Load(user)
	resume := found.(*stored)
	resume.Lock()
	defer resume.Unlock()
	use(resume)
}

// send writes a reply at once, as a server does that has it whole.
func send(w http.ResponseWriter, parts ...string) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = (*buffer)[:0]
	for _, part := range parts {
		*buffer = append(*buffer, part...)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(*buffer)))
	_, _ = w.Write(*buffer) // The client reports a short reply.
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func sendResume(w http.ResponseWriter, r *http.Request, user string, resume *stored) {
	start, data := "{", resume.data
	if r.PathValue("id") != user {
		data = resume.other
	}
	if resume.restless {
		// The content changes too, or the gateway would have no new baseline to store.
		resume.version++
		start = `{"reads":` + strconv.Itoa(resume.version) + ","
	}
	send(w, `{"id":"`, user, `","name":"Example","isLocked":false,"data":`, start, data[1:], `,"updatedAt":"`, resume.updatedAt(), `","`+lastMember+`":true}`)
}

func bodyOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body) // The client finds that part of one was not applied.
	return string(body)
}

// patchResume replaces, appends and removes a first item, all without decoding the resume.
func patchResume(w http.ResponseWriter, r *http.Request, user string, resume *stored) {
	body := bodyOf(r)
	if guard := gjson.Get(body, "expectedUpdatedAt"); guard.Exists() && guard.Str != resume.updatedAt() {
		w.WriteHeader(http.StatusConflict)
		return
	}
	data := resume.data
	for _, operation := range gjson.Get(body, "operations").Array() {
		op, value := operation.Get("op").Str, operation.Get("value").Raw
		path := strings.ReplaceAll(strings.TrimPrefix(operation.Get("path").Str, "/"), "/", ".")
		old, list := gjson.Get(data, path), gjson.Get(data, path[:max(0, strings.LastIndex(path, "."))])
		switch end := list.Index + len(list.Raw) - 1; {
		case op == "replace" && old.Exists():
			data = data[:old.Index] + value + data[old.Index+len(old.Raw):]
		case op == "add" && !old.Exists() && list.IsArray():
			data = data[:end] + "," + value + data[end:]
		case op == "remove" && old.Index == list.Index+1:
			data = data[:old.Index] + data[old.Index+len(old.Raw)+1:]
		default:
			http.Error(w, "The mock cannot apply "+operation.Raw, http.StatusBadRequest)
			return
		}
	}
	resume.data = data
	resume.version++
	sendResume(w, r, user, resume)
}

func TestMockKeepsAndGuardsWrites(t *testing.T) {
	m := startMock(t)
	user := m.addUser(`{"a":[{"b":"old"}],"c":1}`)
	ask := func(method, body string) rig.Reply {
		return rig.Do(t, method, m.url+"/api/resumes/"+user, body, "x-api-key", keyPrefix+user)
	}
	patch := `{"expectedUpdatedAt":` + ask(http.MethodGet, "").Get("updatedAt").Raw + `,"operations":[{"op":"replace","path":"/a/0/b","value":"new"}]}`
	rig.Equal(t, "the first write", ask(http.MethodPatch, patch).Status, http.StatusOK)
	rig.Equal(t, "a stale write", ask(http.MethodPatch, patch).Status, http.StatusConflict)
	rig.Equal(t, "the resume", ask(http.MethodGet, "").Get("data").Raw, `{"a":[{"b":"new"}],"c":1}`)
	rig.Equal(t, "no key", rig.Do(t, http.MethodGet, m.url+"/api/me", "").Status, http.StatusUnauthorized)
}
