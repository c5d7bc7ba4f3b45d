// Shows the pages of a PDF, and downloads it on request.

// A link counts as expired this many milliseconds early, to leave time for the host to ask the user.
const margin = 60_000;
let view;

function figure({ src, width, height }, index, report) {
  const name = `Page ${index + 1}`;
  const image = element("img", { src, width, height, alt: report?.starts ? `${name}, which starts: ${report.starts}` : name });
  const zoom = element("button", { type: "button", ariaPressed: "false", title: "Zoom" }, image);
  zoom.onclick = () => {
    zoom.ariaPressed = String(zoom.parentNode.classList.toggle("zoomed"));
    zoom.parentNode.parentNode.scrollLeft = zoom.offsetLeft - 16;
  };
  return element("figure", {}, zoom, element("figcaption", {}, report?.full === undefined ? name : `${name} · ${report.full}% full`));
}

function showPages(result) {
  const answer = answerOf(result);
  view = result._meta?.["resumegate/view"] ?? {};
  // Pictures that the model asked for are in the content, and are not sent twice.
  const images = result.content.filter((block) => block.type === "image").map(({ mimeType, data }) => `data:${mimeType};base64,${data}`);
  const pages = (view.pages ?? []).map((page, i) => ({ ...page, src: page.src ?? images[i] })).filter((page) => page.src);
  const count = view.pageCount ?? answer.pages?.length ?? 0;
  const shown = pages.length < count ? `, ${pages.length || "none"} shown here` : "";
  setHeading("Preview", `PDF · ${counted(count, "page")}${shown}`);
  const figures = pages.map((page, i) => figure(page, i, answer.pages?.[i]));
  part("content").replaceChildren(...(pages.length ? [element("div", { className: "pages" }, ...figures)] : []));
  showWarnings(answer);
}

// Calls the tool again, for a new link. The link gives the PDF as it is now, so the pages are replaced too.
async function renew() {
  if (!host.capabilities.serverTools) throw new Error("The link has expired. Ask the assistant for a new one.");
  const result = await request("tools/call", { name: view.tool, arguments: host.input });
  if (result.isError) throw new Error(textOf(result));
  if (!result._meta?.["resumegate/view"]?.download) throw new Error("No new link could be made. Ask the assistant for one.");
  showPages(result);
}

// Asks the host to fetch the link, and reports whether it did. Opening the link comes
// first, because the user's own browser can reach a private network and sign in.
async function handOver(url) {
  const { openLinks, downloadFile } = host.capabilities;
  const file = { type: "resource_link", uri: url, name: "document.pdf", mimeType: "application/pdf" };
  const asked = openLinks ? request("ui/open-link", { url }) : downloadFile && request("ui/download-file", { contents: [file] });
  return asked?.then((answer) => !answer.isError, () => false);
}

async function download() {
  try {
    if (Date.parse(view.download.expiresAt) - margin < Date.now()) await renew();
  } catch (error) {
    return setStatus(notice("error", `The PDF could not be downloaded.\n${error.message}`));
  }
  if (await handOver(view.download.url)) return;
  const address = element("input", { readOnly: true, value: view.download.url, ariaLabel: "Link to the PDF" });
  setStatus(notice("", "This chat did not open the link. Copy it into your browser within a few minutes.", address));
  address.focus();
  address.select();
}

function showResult(result) {
  if (result.isError) return showFailure("The pages could not be shown", result);
  showPages(result);
  if (view.download) offer("Download", download);
}

connect("pages", { onResult: showResult, onCancelled: () => setHeading("The preview was cancelled") });
