// The tab's side of browser.py. Everything is in sessionStorage, which no other tab or later visitor can read.

const TYPED = "typed";
const VISIT = "anchorlens visit";
const COOKIE_SECONDS = 365 * 24 * 3600;
const KEPT_TEXTS = 100;

const tab = (window.anchorlens ??= {});

export default function (component) {
  const { connect, typed, draft, copy } = component.data;
  if (connect) return connectTab(connect, component.setTriggerValue);
  if (typed) return keepTyped(typed);
  if (draft) return keepDraft(draft);
  if (copy) return offerLink(component.parentElement);
}

function connectTab({ wanted, guest }, setTriggerValue) {
  tab.sendTyped = (id) => setTriggerValue("typed", { id, values: findTyped(id)?.values ?? null });
  if (!tab.isWatching) {
    tab.isWatching = true;
    keepOneEntryPerAction();
    watchConnection();
    watchOtherTabs();
    closeMenuOnPhones();
  }
  if (guest.cookie && guest.cookie !== tab.cookie) {
    tab.cookie = guest.cookie; // only a new key is written, so an old tab cannot bring back the last guest's
    document.cookie = `${guest.cookie}; max-age=${COOKIE_SECONDS}; path=/; samesite=strict`;
  }
  if (guest.isLeaving) localStorage.setItem(VISIT, Math.random());
  leaveIfVisitEnded();
  if (wanted) tab.sendTyped(wanted);
}

// Streamlit adds to the history whenever the address is written. That may be twice for one click, as when a page
// opens and then restores its choices, and Back would stop half way.
function keepOneEntryPerAction() {
  const push = history.pushState.bind(history);
  let acted = false;
  for (const name of ["pointerup", "click", "keydown"]) {
    addEventListener(name, () => (acted = true), true);
  }
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };
}

// After a restart or a long break, the server has a new session, which would ignore the first thing done.
function watchConnection() {
  const app = document.querySelector("[data-test-connection-state]");
  new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") tab.sendTyped(typedId());
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// In a narrow window the pages are listed in the sidebar, which would stay open over the new page.
function closeMenuOnPhones() {
  addEventListener("click", (event) => {
    if (!event.target.closest?.("[data-testid=stSidebarNavLink]")) return;
    const closer = "[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
    setTimeout(() => document.querySelector(closer)?.click());
  }, true);
}

function watchOtherTabs() {
  for (const name of ["storage", "pageshow", "visibilitychange"]) {
    addEventListener(name, leaveIfVisitEnded);
  }
}

// "Start afresh" in any tab ends the visit in all of them.
function leaveIfVisitEnded() {
  const visit = localStorage.getItem(VISIT) ?? "first";
  tab.visit ??= sessionStorage.getItem(VISIT) ?? visit;
  const hasEnded = tab.visit !== visit;
  if (hasEnded) sessionStorage.clear();
  sessionStorage.setItem(VISIT, visit);
  if (hasEnded) {
    document.body.hidden = true;
    location.replace(location.pathname);
  }
}

function typedId() {
  return new URLSearchParams(location.search).get(TYPED);
}

function keptTexts() {
  return JSON.parse(sessionStorage.getItem(TYPED) ?? "[]");
}

function findTyped(id) {
  return keptTexts().find((typed) => typed.id === id);
}

// The newest come first, and the oldest go when there is no room.
function keepTyped(typed) {
  if (!typed.id || document.body.hidden) return;
  const texts = [typed, ...keptTexts().filter((other) => other.id !== typed.id)].slice(0, KEPT_TEXTS);
  for (; texts.length; texts.pop()) {
    try {
      return sessionStorage.setItem(TYPED, JSON.stringify(texts));
    } catch (error) {
      if (error.name !== "QuotaExceededError") throw error;
    }
  }
}

function keepDraft({ box, name, saved }) {
  const key = `draft ${name}`;
  const leftKey = `left ${name}`;
  if (saved.includes(sessionStorage.getItem(key)?.trim())) sessionStorage.removeItem(key);
  const timer = setInterval(() => {
    const area = document.querySelector(`.st-key-${box} textarea`);
    if (!area) return; // Streamlit has yet to draw it
    clearInterval(timer);
    const wasLeft = sessionStorage.getItem(leftKey);
    area.onblur = () => area.isConnected && sessionStorage.setItem(leftKey, "yes");
    area.oninput = () => {
      sessionStorage.setItem(key, area.value);
      sessionStorage.removeItem(leftKey);
    };
    if (area.value || !sessionStorage.getItem(key)) return;
    area.focus();
    document.execCommand("insertText", false, sessionStorage.getItem(key)); // as typing does, so that Streamlit hears
    if (wasLeft) setTimeout(() => area.blur(), 50); // it was finished, but the server never had it
  }, 20);
  return () => clearInterval(timer);
}

async function answered() {
  const app = document.querySelector("[data-test-script-state]");
  for (let idle = 0, tries = 0; idle < 6 && tries < 80; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    idle = app.dataset.testScriptState === "notRunning" ? idle + 1 : 0;
  }
}

function offerLink(parent) {
  const status = parent.querySelector("small");
  const field = parent.querySelector("input");
  parent.querySelector("button").onclick = async () => {
    await answered(); // this very click may have sent the text of the box that it left
    const link = new URL(location.href);
    const typed = findTyped(typedId());
    link.searchParams.delete(TYPED);
    for (const [name, value] of Object.entries(typed?.params ?? {})) link.searchParams.set(name, value);
    if (!typed?.isTooLong) history.replaceState(history.state, "", link);
    let said = typed ? "Copied, with the text that you typed." : "Copied.";
    if (typed?.isTooLong) said = "Copied. Some of your text is too long for a link, and is left out.";
    try {
      await navigator.clipboard.writeText(link.href);
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      said = said.replace("Copied", "Copy it from here");
      Object.assign(field, { hidden: false, value: link.href }).select();
    }
    status.textContent = said;
    addEventListener("pointerdown", (event) => {
      if (event.target !== field) status.textContent = "";
      field.hidden ||= event.target !== field;
    }, { once: true });
  };
}
