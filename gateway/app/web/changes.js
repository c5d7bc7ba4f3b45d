// Shows what a patch changed, and undoes it on request.
const shownAtFirst = 5;
const badges = { added: "Added", removed: "Removed", moved: "Moved", formatted: "Formatting or link" };

// Keeps the ends of a long stretch of unchanged text.
const shorten = (text) => text.replace(/^([^]{70}\S*)\s[^]{40,}\s(\S*[^]{70})$/u, "$1 … $2");

function wordsOf({ lead = "", runs = [], tail = "", cut }) {
  const marked = (tag, text) => (text ? [element(tag, {}, text)] : []);
  const nodes = runs.flatMap(({ same = "", removed, added }) => [shorten(same), ...marked("del", removed), ...marked("ins", added)]);
  return [lead, ...nodes, cut ? " (too long to show in full)" : tail];
}

function row(change) {
  const label = element("h2", { dir: "auto" }, (change.where ?? ["Everything"]).join(" › "));
  const badge = badges[change.kind] ? [element("span", { className: `badge ${change.kind}` }, badges[change.kind])] : [];
  const words = change.kind === "moved" ? [change.lead ? `${change.lead}: from` : "From", ` place ${change.from} to place ${change.to}`] : wordsOf(change);
  return element("li", {}, element("div", {}, label, ...badge), element("p", { dir: "auto" }, ...words));
}

function showChanges({ changes, more = 0 }) {
  const rows = changes.map(row);
  if (more) rows.push(element("li", {}, `And ${more} more.`));
  const list = element("ul", {}, ...rows.slice(0, shownAtFirst));
  part("content").replaceChildren(list);
  if (rows.length <= shownAtFirst) return;
  const unfold = element("button", { type: "button", className: "unfold" }, `Show ${changes.length + more - shownAtFirst} more`);
  unfold.onclick = () => {
    list.append(...rows.slice(shownAtFirst));
    Object.assign(rows[shownAtFirst], { tabIndex: -1 }).focus();
    unfold.remove();
  };
  part("content").append(unfold);
}

// Only a refusal is sure to have written nothing. Any other error says what is known.
const trouble = (result) => (textOf(result).startsWith("Refused.") ? "was refused, so nothing changed" : "ran into a problem");

function showUndone() {
  document.body.classList.add("undone");
  setHeading("Edit undone");
  Object.assign(part("action"), { textContent: "Undone", hidden: false, ariaDisabled: "true", onclick: null });
  part("notes").replaceChildren();
}

// Reports whether the model will learn of the undo. Otherwise it would go on as if its edit stood.
async function tellModel(call, { version, base, undo, repeated, note }) {
  if (!host.capabilities.updateModelContext) return false;
  const text = `The user pressed Undo on your edit, so ${call.name} was called with ${JSON.stringify(call.arguments)}. Do not make that edit again unless asked. From its result: ${JSON.stringify({ version, base, undo, repeated, note })}`;
  return request("ui/update-model-context", { content: [{ type: "text", text }] }).then(() => true, () => false);
}

async function undo(call) {
  let result;
  try {
    result = await request("tools/call", call);
  } catch (error) {
    // The call may have arrived, and an undo works only once.
    return setStatus(notice("error", `The undo was not confirmed. It is safe to try again.\n${error.message}`));
  }
  if (result.isError) {
    const reasons = textOf(result).replace(/^Refused\..*\n|^- undo 0[,:] /gm, "");
    return setStatus(notice("error", `The undo ${trouble(result)}.\n${reasons}`));
  }
  showUndone();
  const answer = answerOf(result);
  showWarnings(answer, ...(answer.stored ? [notice("warning", "The product did not store everything as it was before.")] : []));
  const { viewState } = host.capabilities;
  // Without this the button comes back with the chat, and only the gateway stops a second undo.
  if (viewState && !viewState.readOnly) request("ui/set-view-state", { state: { undone: true } }).catch(() => {});
  if (!(await tellModel(call, answer))) setStatus(notice("", "The assistant does not know about this undo. Mention it in your next message."));
}

function showResult(result) {
  if (result.isError) return showFailure(`The edit ${trouble(result)}`, result);
  const answer = answerOf(result);
  const edit = result._meta?.["resumegate/changes"];
  if (!edit) {
    // A patch that wrote nothing says why. A host may also have dropped _meta.
    setHeading(answer.applied === 0 || answer.repeated ? "No new changes" : "Edit saved");
    return showWarnings(answer, ...(answer.note ? [notice("", answer.note)] : []));
  }
  const count = edit.changes.length + (edit.more ?? 0);
  setHeading(count ? `${counted(count, "change")} saved` : "The product kept none of this edit");
  if (count) showChanges(edit);
  showWarnings(answer, ...(answer.note ? [notice("", answer.note)] : []));
  if (host.savedState?.undone || document.body.matches(".undone")) showUndone();
  else if (edit.undo && host.capabilities.serverTools) offer("Undo", () => undo(edit.undo));
}

connect("changes", { onResult: showResult, onCancelled: () => setHeading("The edit was interrupted", "It may still have been saved.") });
