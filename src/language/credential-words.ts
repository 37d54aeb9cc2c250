// How people speak of a credential, for masking. Names in code and settings are in transcript/masking/names.ts.

/** "Password" in other languages, as the source of a pattern. */
export const PASSWORD_ELSEWHERE =
  "kennwort|contraseña|senha|mot de passe|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호|contrasena|parola|lösenord|passord|adgangskode|salasana|heslo|jelszó|lozinka|şifre|sifre|mật khẩu|kata sandi|palavra-passe|clave|mdp|口令|암호|รหัสผ่าน|סיסמה|كلمة المرور|पासवर्ड|κωδικός";

/** "Key" and "token" in other languages. */
export const KEY_ELSEWHERE = "schlüssel|chave|chiave|jeton|ключ|токен|密钥|秘钥|令牌|apiキー|トークン|토큰";

/** What people do with a password, in a sentence that may never call it one. */
export const LOGIN_WORDS = "login|log in|logon|logged in|sign in|signin|unlock";

/** What leads from a user's name to the password: "ann / …", "as ann with …". */
export const BEFORE_A_PASSWORD =
  /(?:\w["'`]?(?: ?\/ ?|:| and | with | using )|["'], ?|^ [\w.@-]+(?<! as| using| via| to| on| for| at) )["'`]?$/;

/** What follows a password that comes first: "use … as the password". */
export const AFTER_A_PASSWORD = /^["'`]? (?:as|is) (?:the|my|your|its|a)(?: \w+)? $/;

/** "Fixed the token in …" goes on with a commit. */
export const BEFORE_AN_ID = /(?:\b(?:in|at|from|since|by|of|for|on)|@) ?["'`(]?$/;

/** What stands between a name and its value in a sentence: "the password for staging is now …". */
export const SPOKEN_JOINT =
  /(?: [A-Za-z@./'-]{1,40}){1,5}: |(?: (?:for|of|on|to|in|I|we|you)(?: [\w@./'-]{1,40}){1,4}?)?(?: (?:is|are|was|to|ist|lautet|es|est|é|è|är|je|là)(?: (?:now|still|just|set to))?:? |'s |: | [-–—] )|(?: [\w@./'-]{1,40}){1,5}: |[是为は]/;

/** A value that tells the reader to put their own there. */
export const PLACEHOLDER =
  /(?:^|[^a-z])(?:your|insert|replace|placeholder|redacted|masked|hidden|todo)(?:$|[^a-z\d])|^your|[_ -]here$/i;

/** In `forgotPassword` or `invalidToken`, the word before makes it the name of a message or a switch. */
export const LABEL_WORD =
  /^(?:forgot|forgotten|reset|show|hide|toggle|enter|change|invalid|incorrect|wrong|missing|empty|weak|is|has|use|no|your|remember|copy|require|requires|label|error)$/;

/** Words that make a value with spaces a sentence, and no passphrase. */
export const SENTENCE_WORD = /\b(?:is|are|be|must|not|the|an?|to|of|for|your|please|at least|required|should)\b/i;

/** What joins the parts of a sentence, and is nobody's password. */
export const LINKING_WORD =
  /^(?:above|below|over|under|before|after|for|from|into|via|without|when|where|which|that|are|was|but|instead|because|the)$/;

/** Names in software, and sentences about it, are made of these. A passphrase is made of words that mean nothing there. */
const TRADE_WORDS = `
  access account action admin after agent all analyze and api app arg array async attempt auth auto back backend base
  before body bot box branch brute buffer build button bytes cache call case change channel char check class click
  client code command commit compute config confirm connect content context control create current custom data
  database debug default delete deploy dev dialog disable display docker edit email empty enable end entry env error
  event expire expiry export factor fail false fetch field file filter find first fix flag flow for force form format
  from frontend full func generate get git github graph group handle has hash header helper hidden hook host icon
  import index info init input invalid item json key label last layout length less level limit line link list load
  local lock log login loop main manage manager max message method migration min mock modal mode model module name new
  next node non not null number object observer off old once one only option out output package page param parse pass
  password path per plain policy post pre prod program project prompt prop provider proxy public query random rate raw
  read ref register registry release repo request require reset resolve response result review role root route rule
  run save schema screen script secret secure send server service session set setting setup show side sign sql src
  state status step storage store stream strength string style submit success sync system table task temp template
  test text the time title token tool trigger true two type update upload url use user util valid validate value var
  verify version via view web webhook when with work write`;
const trade = new Set(TRADE_WORDS.trim().split(/\s+/));

export const isTradeWord = (word: string): boolean =>
  trade.has(word) || (word.length > 5 && trade.has(word.replace(/e?s$|e[dr]$|(?<=e)[dr]$|ing$/, "")));

/** How a long word ends, where several short ones that were run together seldom do. */
export const LONG_WORD_END =
  /(?:[st]ion|ment|ness|[ae]nce|[ae]ncy|ity|ing|[ai]ble|ive|[ae]nt|ous|[ao]ry|[cnit]al|ic|ly|[^e]ed|ize|ise|ate|ure|ism|less|ful|ator|izer|ifier|where|ward|wise|ect)s?$/;
