// The card that each App fills in. Strings only ever become text nodes, never markup.
const part = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const notice = (kind, ...children) => element("p", { className: `notice ${kind}` }, ...children);
const setStatus = (...notices) => part("status").replaceChildren(...notices);

function setHeading(title, subtitle = "") {
  part("title").textContent = title;
  part("subtitle").textContent = subtitle;
}

// Shows the card's button. Presses are ignored while act runs. The button is not
// disabled for that, since it would lose the keyboard's focus.
function offer(label, act) {
  const button = Object.assign(part("action"), { textContent: label, hidden: false, ariaDisabled: null });
  button.onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    setStatus();
    await act();
    if (button.onclick) button.ariaDisabled = null;
  };
}

const textOf = (result) => result.content?.find((block) => block.type === "text")?.text ?? "";

// Returns the JSON object that the model got, or an empty one if it got other text.
function answerOf(result) {
  try {
    return JSON.parse(textOf(result)) ?? {};
  } catch {
    return {};
  }
}

// Shows an answer's warnings, after any other notices.
function showWarnings({ warning, warnings }, ...others) {
  const texts = [warning ?? [], warnings ?? []].flat().map((each) => each.message ?? each);
  part("notes").replaceChildren(...others, ...texts.map((text) => notice("warning", text)));
}

// Shows a call that failed. Its message is for the model, so it starts folded.
function showFailure(title, result) {
  setHeading(title);
  setStatus(element("details", {}, element("summary", {}, "What the assistant was told"), notice("error", textOf(result))));
}

