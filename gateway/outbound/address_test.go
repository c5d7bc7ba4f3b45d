package outbound

import (
	"errors"
	"strings"
	"testing"
)

func TestCheckURLAcceptsPublicHTTPS(t *testing.T) {
	for _, text := range []string{
		"https://example.com", "HTTPS://Example.com:8443/a?b=c%23", "https://3com.example/", "https://notlocalhost/",
		"https://100.128.0.1/", "https://172.32.0.1/", "https://[2600::1]/", "https://[64:ff9b::100.128.0.1]/",
	} {
		if _, err := CheckURL(text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestCheckURLRefusesPrivateHosts(t *testing.T) {
	for _, host := range []string{
		"localhost", "LOCALHOST.", "app.localhost", "127.0.0.1", "127.0.0.1.", "127.1", "2130706433", "0x7f.0x1", "0177.0.0.1",
		"0.0.0.0", "0.1.2.3", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "198.18.0.1",
		"192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
		"[::]", "[::1]", "[fd00::1]", "[fe80::1%25eth0]", "[2600::1%25eth0]", "[fec0::1]", "[ff02::1]", "[2001:db8::1]", "[2001::1]",
		"[::ffff:10.0.0.1]", "[::10.0.0.1]", "[64:ff9b::10.0.0.1]", "[64:ff9b:1::1]", "[2002:a00:1::]",
	} {
		if _, err := CheckURL("https://" + host + "/"); !errors.Is(err, ErrPrivate) {
			t.Errorf("%s: got %v, want ErrPrivate", host, err)
		}
	}
}

func TestCheckURLSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "https://",
		"example.com/hunter2":            "https://",
		"http://example.com/hunter2":     "https://",
		"https:///hunter2":               "https://",
		"https://example.com/hunter2\n":  "https://",
		"https://example.com/?hunter2 x": "https://",
		"https://a:hunter2@example.com/": "password",
		"https://example.com/#":          "fragment",
		"https://example.com:70000/":     "port",
		"https://example.com:0/":         "port",

		"https://example.com/" + strings.Repeat("x", maxURLBytes): "at most",
	} {
		if _, err := CheckURL(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want a word on %s", text, err, want)
		}
	}
}
