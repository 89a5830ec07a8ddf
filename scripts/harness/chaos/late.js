// Posts the order a while after the click, when the click has long been answered.
const checkout = /** @type {HTMLFormElement} */ (document.querySelector('form'));
const progress = /** @type {HTMLElement} */ (document.querySelector('#state'));

checkout.addEventListener('submit', (event) => {
  event.preventDefault();
  checkout.hidden = true;
  progress.textContent = 'Please wait.';
  setTimeout(async () => {
    const answer = await fetch(checkout.action, { method: 'POST', body: new FormData(checkout) }).catch(() => undefined);
    checkout.hidden = answer?.ok ?? false;
    progress.textContent = answer?.ok ? 'Here is your receipt.' : 'That did not work. Try again.';
  }, Number(checkout.dataset.delay));
});
