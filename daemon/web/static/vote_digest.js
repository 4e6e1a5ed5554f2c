// Votes without leaving the page. Without this script, each vote loads the page again.

document.addEventListener("click", async (event) => {
  const button = event.target.closest(".votes button");
  if (!button) return;
  event.preventDefault();
  const { form } = button;
  if (event.detail > 1 || button.ariaBusy) return; // a double tap is one vote
  const body = new URLSearchParams({ paper: form.elements.paper.value, action: button.value });
  const failure = form.nextElementSibling;
  button.ariaBusy = "true";
  try {
    const reply = await fetch(location.href, { method: "POST", body });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const stored = page.getElementById(form.parentElement.id).querySelectorAll(".votes button");
    form.querySelectorAll("button").forEach((one, place) => {
      one.value = stored[place].value;
      one.ariaPressed = stored[place].ariaPressed;
    });
    failure.hidden = true;
  } catch {
    failure.hidden = false;
  }
  button.ariaBusy = null;
});
