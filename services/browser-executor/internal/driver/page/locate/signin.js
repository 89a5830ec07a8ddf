// The parts of a sign-in form, for a recipe that has never seen it.
import { isDisabled, isOperable } from "../dom/controls.js";
import { signInFieldsOf } from "../dom/forms.js";
import { captionOf } from "../dom/names.js";
import { isPassword } from "../dom/secrets.js";
import { climb, queryDeep } from "../dom/tree.js";

const CODE_WORDS = /one-time-code|\botp\b|totp|2fa|mfa|two.?factor|authenticat\w+ code|(verification|security) code|^code\b/i;
const USER_WORDS = /user|e-?mail|login|account|usu[aá]rio|benutzer|identifi/i;
const SUBMIT_WORDS = /(sign|log)[ -]?(in|on)|continue|next|verify|submit|entrar|acceder|anmelden|connexion|登录/i;

/** @param {Element} el */
function fieldHints(el) {
  return [captionOf(el), ...["autocomplete", "name", "type"].map((name) => el.getAttribute(name))].join(" ");
}

/** @param {Element} field Finds the button that sends a field's form. */
function signInButtonOf(field) {
  const buttonsIn = (/** @type {Element} */ scope) => queryDeep("button, input[type=submit], input[type=image], [role=button]", scope).filter(isOperable);
  const scope = field.closest("form") ?? climb(field, (each) => buttonsIn(each).some((el) => SUBMIT_WORDS.test(captionOf(el))));
  const buttons = (scope ? buttonsIn(scope) : []).filter((el) => !/\bwith\b|forgot/i.test(captionOf(el)));
  const submits = buttons.filter((el) => /** @type {HTMLButtonElement} */ (el).type === "submit");
  return [...submits, ...buttons].find((el) => SUBMIT_WORDS.test(captionOf(el))) ?? submits[0];
}

/** @param {string} part @returns {Element[]} Finds username, username-alone, password, totp or submit. */
export function signInPart(part) {
  const fields = signInFieldsOf(queryDeep("input:is([type=text], [type=email], [type=tel], [type=number], [type=password], :not([type]))")
    .filter((el) => isOperable(el) && !isDisabled(el) && !el.hasAttribute("readonly")));
  const passwords = fields.filter(isPassword);
  // A form that sets a password is no sign-in.
  if (passwords.length > 1 || passwords[0]?.getAttribute("autocomplete") === "new-password") return [];
  const [password] = passwords;
  const code = fields.find((el) => el !== password && CODE_WORDS.test(fieldHints(el)));
  const before = (password ? fields.slice(0, fields.indexOf(password)) : fields).filter((el) => el !== code && (!password || el.closest("form") === password.closest("form")));
  const username = before.findLast((el) => USER_WORDS.test(fieldHints(el))) ?? (password && before.at(-1));
  const last = password ?? code ?? username;
  const found = { username, password, "username-alone": password ? undefined : username, totp: password ? undefined : code, submit: last && signInButtonOf(last) }[part];
  return found ? [found] : [];
}
