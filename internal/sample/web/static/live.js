// Keeps an open page in step with edits made through the API.
let shown = document.querySelector("main").innerHTML;

async function refresh() {
  try {
    const reply = await fetch(location.href);
    if (reply.redirected) return location.reload(); // Signed out.
    if (reply.ok || reply.status === 404) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      const main = page.querySelector("main");
      if (main.innerHTML !== shown) {
        shown = main.innerHTML;
        document.title = page.title;
        document.querySelector("main").replaceWith(main);
      }
    }
  } catch {
    // The server is away; the next round tries again.
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 1000);
