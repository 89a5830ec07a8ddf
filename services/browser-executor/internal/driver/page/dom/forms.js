// Which of a page's forms is the one that signs in.
import { captionOf } from "./names.js";
import { isPassword } from "./secrets.js";

const SIGN_IN_BUTTON = /^((sign|log)[ -]?(in|on)|entrar|acceder|anmelden|connexion|登录)$/i;

/**
 * Leaves out the other forms of a page that has a sign-in beside a form to register or to set a password.
 * @param {Element[]} fields
 */
export function signInFieldsOf(fields) {
  const passwords = fields.filter(isPassword);
  const signIns = passwords.length < 2 ? [] : passwords.map((el) => el.closest("form")).filter((form) => form &&
    passwords.filter((el) => form.contains(el)).length === 1 &&
    Array.from(form.querySelectorAll("button, input[type=submit]")).some((el) => SIGN_IN_BUTTON.test(captionOf(el))));
  return signIns.length === 1 ? fields.filter((el) => signIns[0]?.contains(el)) : fields;
}
