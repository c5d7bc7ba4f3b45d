package vet

import "testing"

func TestHazards(t *testing.T) {
	for _, fragment := range []string{
		`<script>x()</script>`, `<ScRiPt src=//example.com/x>`, `<p onclick="x()">`, `<img/src=x/ onerror=x()>`,
		`<img src=x onerror=x() `, `<img src=x onerror="x()`, `<a href="javascript:x()">`, "<a href=' \tJava\nScript:x()'>",
		`<a href="&#106;avascript&colon;x()">`, `<a href="data:text/html,x">`, `<img src="data:image/svg+xml,x">`,
		`<iframe srcdoc="x">`, `<svg><style><img src=x onerror=x()>`, `<noscript><p title="</noscript><img onerror=x()>">`,
		`<!--><img onerror=x()>-->`, `<button formaction=vbscript:x>`, `<p style="background:url(javascript:x())">`,
	} {
		if len(hazards(fragment)) == 0 {
			t.Errorf("%s passes", fragment)
		}
	}
	for _, fragment := range []string{
		`JavaScript: five years`, `<p>Wrote &lt;script&gt; tags and onclick= handlers, in under <5 ms</p>`,
		`<a href="https://example.com/javascript:x" title="JavaScript: the language">x</a>`, `<a href="mailto:a@example.com">`,
		`<ul><li style="color: red"><strong>x</strong></li></ul>`, `<img src="data:image/png;base64,AAAA">`,
	} {
		if found := hazards(fragment); len(found) > 0 {
			t.Errorf("%s is refused: %v", fragment, found)
		}
	}
}
