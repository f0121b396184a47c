// What runs inside the chat page: one function, called anew for each action, which returns JSON.
// A driver may repeat any call, so each action is safe to repeat; `click` acts once for each `arm`.
async (action, site, argument) => {
  const state = (window.__sintesis ??= { pieces: [] });
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const shown = (node) => node.checkVisibility?.({ visibilityProperty: true }) ?? node.getClientRects().length > 0;
  const seen = (node) => shown(node) && node.offsetWidth > 1 && node.offsetHeight > 1;

  const select = (key, selector, root = document) => {
    if (selector.startsWith("label=")) {
      const label = selector.slice(6).trim().toLowerCase();
      return [...root.querySelectorAll("button, [role=button], a")].filter((node) =>
        [node.getAttribute("aria-label"), node.title, node.textContent].some((t) => t?.trim().toLowerCase() === label),
      );
    }
    try {
      return [...root.querySelectorAll(selector)];
    } catch {
      throw { badSelector: key };
    }
  };
  const every = (key, root) => site[key].flatMap((selector) => select(key, selector, root));
  const first = (key, keep = shown, root = document) => {
    for (const selector of site[key]) {
      const found = select(key, selector, root).filter(keep);
      if (found.length) return found;
    }
    return [];
  };

  const box = () => first("input")[0];
  const sendButton = () =>
    first("send").find((node) => !node.disabled && node.getAttribute("aria-disabled") !== "true");
  const answers = () => {
    const thoughts = every("thinking");
    return first("answer", (node) => !thoughts.some((thought) => thought.contains(node)));
  };
  // The last answer, or both when the site offers a choice. Choosing would record feedback, so we never do.
  const latest = () => {
    const all = answers();
    const pair = every("pair").find((node) => node.contains(all.at(-1) ?? null));
    return pair ? all.filter((node) => pair.contains(node)) : all.slice(-1);
  };

  // Text as the DOM holds it. MARKUP stands where Markdown may have eaten characters, GAP for a half-drawn editor.
  const MARKUP = "\ufff9", GAP = "\ufffa";
  const BLOCK = /^(P|DIV|PRE|LI|TR|H[1-6]|BLOCKQUOTE)$/, INLINE = /^(EM|STRONG|I|B|DEL|S|CODE|A|math)$/;
  const monacoText = (editor) => {
    const top = (line) => parseFloat(line.style.top);
    const lines = [...editor.querySelectorAll(".view-line")].sort((a, b) => top(a) - top(b));
    if (!lines.length) return GAP;
    const step = lines[0].offsetHeight;
    const texts = lines.map((line) => line.textContent.replaceAll("\u00a0", " "));
    const unbroken = lines.every((line, index) => Math.abs(top(line) - top(lines[0]) - index * step) < 2);
    const whole = top(lines[0]) < step && top(lines.at(-1)) + 2 * step > lines[0].parentElement.offsetHeight;
    const wrapped = texts.some((text) => text.replace(/\\./g, "").split('"').length % 2 === 0);
    return unbroken && whole && !wrapped ? texts.join("\n") + "\n" : GAP;
  };
  const textOf = (root, marks) => {
    const skipped = new Set(marks ? every("thinking", root) : []);
    const walk = (node, code) => {
      if (node.nodeType === Node.TEXT_NODE) return node.data;
      if (node.nodeType !== Node.ELEMENT_NODE || skipped.has(node)) return "";
      if (node.matches("button, script, style, svg, .cm-gutters, .cm-announced")) return "";
      if (node.tagName === "BR") return "\n";
      if (marks && node.matches(".monaco-editor")) return monacoText(node);
      if (marks && node.matches(".cm-editor") && node.querySelector(".cm-gap")) return GAP;
      const inCode = code || node.matches("pre, code, .cm-editor");
      const text = [...node.childNodes].map((child) => walk(child, inCode)).join("");
      if (marks && !code && INLINE.test(node.tagName)) return MARKUP + text + MARKUP;
      // A rich editor turns `this` into an element, and back again when it sends.
      if (!code && node.tagName === "CODE") return `\`${text}\``;
      return BLOCK.test(node.tagName) && !text.endsWith("\n") ? text + "\n" : text;
    };
    return walk(root, false).trim();
  };
  const isField = (node) => node.matches("textarea, input");
  const draft = (node) => (!node ? "" : isField(node) ? node.value : textOf(node, false));
  const hash = (text) => {
    let sum = 0;
    for (let index = 0; index < text.length; index++) sum = (sum * 31 + text.charCodeAt(index)) | 0;
    return text ? `${text.length}:${sum}` : "";
  };
  const coverOf = (node) => {
    if (!node) return null;
    const { x, y, width, height } = node.getBoundingClientRect();
    let top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!top || node.contains(top) || top.contains(node)) return null;
    while (!top.parentElement.contains(node)) top = top.parentElement;
    return top;
  };
  const press = (node) => {
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
      const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
      node.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true }));
    }
    node.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  };

  const actions = {
    look(token) {
      const input = box(), all = answers(), text = document.body?.textContent ?? "";
      const count = (within) => (token ? within.split(token).length - 1 : 0);
      // The chat's own words may be about captchas and limits, and are no sign of one.
      const apart = (node) => seen(node) && !node.closest("pre, code, .cm-editor") && !node.contains(input ?? null);
      const outside = (node) => apart(node) && !all.some((answer) => answer.contains(node));
      const words = (nodes) => [...new Set(nodes.map((node) => node.innerText?.trim()))].filter(Boolean);
      const cover = coverOf(input) ?? coverOf(sendButton());
      const notices = words([...every("notice"), ...(cover ? [cover] : [])].filter(apart));
      return {
        url: location.href,
        loaded: document.readyState !== "loading",
        has_input: Boolean(input),
        draft: hash(draft(input)),
        can_send: Boolean(sendButton()),
        covered: Boolean(cover),
        busy: first("busy").length > 0,
        was_busy: Boolean(state.wasBusy),
        answers: all.length,
        answer: hash(latest().map((node) => textOf(node, true)).join("")),
        size: text.length,
        mentions: count(text) - count(input?.textContent ?? ""),
        login: first("login", outside).length > 0,
        captcha: first("captcha", outside).length > 0,
        limit: first("limit", apart).map((node) => node.innerText.slice(0, 400)).at(-1) ?? null,
        notices: notices.filter((notice) => notice.length < 400).slice(0, 20),
        bare_page: input || all.length ? "" : (document.body?.innerText ?? "").trim().slice(0, 600),
      };
    },

    dismiss() {
      first("dismiss").slice(0, 1).forEach(press);
    },

    // The prompt comes in pieces, each far below any limit on a request's size.
    stage({ index, text }) {
      state.pieces.length = index;
      state.pieces[index] = text;
    },

    // Typing takes minutes, and a paste into a textarea makes some sites attach the text as a file.
    async fill() {
      const input = box(), text = state.pieces.join("");
      if (!input) return;
      input.focus();
      if (isField(input)) {
        const setter = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), "value").set;
        setter.call(input, input.maxLength >= 0 ? text.slice(0, input.maxLength) : text);
      } else {
        // Some editors heed only a change to their nodes, others only the selection; both learn of it by an event.
        if (draft(input)) input.replaceChildren();
        await pause(50);
        getSelection().selectAllChildren(input);
        await pause(50);
        const paste = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
        paste.clipboardData.setData("text/plain", text);
        // From plain text ProseMirror drops blank lines. Its own attribute makes it keep white space as given.
        // Open WebUI sends a paragraph of one space as a blank line, and an empty one as two spaces.
        const lines = text.trimEnd().replaceAll("&", "&amp;").replaceAll("<", "&lt;").split("\n").map((l) => l || " ");
        paste.clipboardData.setData("text/html", `<p data-pm-slice="1 1 []">${lines.join("</p><p>")}</p>`);
        if (!input.dispatchEvent(paste)) return;
        input.style.whiteSpace = "pre-wrap";
        input.textContent = text;
      }
      input.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertText" }));
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },

    draft: () => draft(box()),

    arm() {
      Object.assign(state, { armed: hash(draft(box())), reached: false, wasBusy: false });
      state.watcher?.disconnect();
      // `busy` may come and go between two looks.
      state.watcher = new MutationObserver(() => {
        state.wasBusy = first("busy").length > 0;
        if (state.wasBusy) state.watcher.disconnect();
      });
      state.watcher.observe(document.body, { childList: true, subtree: true, attributes: true });
    },

    // Aimed at the button, not at a point on the screen, where it might accept whatever a banner asks.
    click() {
      const button = sendButton(), armed = state.armed;
      state.armed = null;
      if (button && armed && armed === hash(draft(box()))) {
        button.addEventListener("click", () => (state.reached = true), { capture: true, once: true });
        press(button);
      }
      return state.reached ?? null;
    },

    texts: () => latest().map((node) => textOf(node, true)),

    // What the answer's Copy button would put on the clipboard, which itself is left alone.
    async copy() {
      const answer = latest().at(-1), thoughts = every("thinking"), input = box();
      if (!answer) return null;
      const ours = (node) =>
        answer.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING &&
        !thoughts.some((thought) => thought.contains(node));
      let scope = answer;
      while (scope.parentElement && !scope.parentElement.contains(input ?? document.body)) scope = scope.parentElement;
      const button = first("copy_button", ours, scope).at(-1);
      if (!button) return null;

      let copied = null;
      const clipboard = navigator.clipboard ?? {};
      clipboard.writeText = async (text) => void (copied = String(text));
      clipboard.write = async ([item]) => void (copied = await (await item.getType("text/plain")).text());
      document.execCommand = () => {
        const active = document.activeElement;
        copied = active && isField(active) ? active.value : String(getSelection());
        return true;
      };
      try {
        press(button);
        for (let turn = 0; turn < 20 && copied === null; turn++) await pause(25);
      } finally {
        delete clipboard.writeText, delete clipboard.write, delete document.execCommand;
      }
      return copied;
    },

    // The site's token is used inside its own page, and never leaves it.
    async fetch(path) {
      const url = new URL(path, location.href);
      if (url.origin !== location.origin) return null;
      const token = localStorage.getItem("token");
      for (const headers of token ? [{ Authorization: `Bearer ${token}` }, {}] : [{}]) {
        const signal = AbortSignal.timeout(10_000);
        const body = await fetch(url, { headers, signal, cache: "no-store" })
          .then((response) => (response.ok ? response.json() : null))
          .catch(() => null);
        if (body && body.success !== false) return body;
      }
      return null;
    },
  };

  try {
    return JSON.stringify({ value: (await actions[action](argument)) ?? null });
  } catch (error) {
    return JSON.stringify({ bad_selector: error?.badSelector, error: String(error) });
  }
}
