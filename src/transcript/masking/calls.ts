// Calls of well-known libraries that take a secret in a fixed place.

/** One argument, which may hold a list, an object or another call. */
const ARGUMENT = String.raw`(?:[^,()[\]{}"'\n]|"[^"\n]{0,200}"|'[^'\n]{0,200}'|\{[^{}]{0,300}\}|\([^()\n]{0,200}\)|\[[^[\]\n]{0,200}\]){1,120}`;
const AS_BYTES = String.raw`(?:b|Buffer\.from\(|\[\]byte\(|Encoding\.\w{4,7}\.GetBytes\()?`;

/** What leads up to a text that has so many arguments before it. */
const after = (count: number): string =>
  String.raw`\(\s{0,40}(?:${ARGUMENT},\s{0,40}){${count}}${AS_BYTES}(?=["'][^"'\n]{3})`;

/** A call whose last two arguments are a user and a password. */
export const LAST_OF_TWO = String.raw`\((?:(?:[^()\n]{1,200}, ?)?["'][^"'\n]{1,80}["']|(?<=\.login\()\w{1,40}), ?(?=["'][^"'\n]{3,200}["']\))`;

/** The words that start each call, and what then leads up to the secret. */
export const CALLS: readonly (readonly [start: string, lead: string])[] = [
  ["getConnection|basic|authenticate|signInWithEmailAndPassword|username_pw_set|simple_bind_s", LAST_OF_TWO],
  [
    "cookieParser|password_hash|generate_password_hash|make_password|SymmetricSecurityKey|hmacShaKeyFor|crypt",
    after(0),
  ],
  ["fromPhrase|fromMnemonic|mnemonicToSeedSync|TOTP|HOTP", after(0)],
  ["bcrypt", String.raw`\.(?:hash|hashSync|hashpw|compare|compareSync|checkpw|GenerateFromPassword)${after(0)}`],
  ["Hash::make", after(0)],
  ["hmac|AES", String.raw`\.new${after(0)}`],
  ["createHmac|createCipheriv|createDecipheriv|X509Certificate2|UsernamePasswordAuthenticationToken", after(1)],
  ["jwt|JWT", String.raw`(?:\.|::)(?:sign|verify|encode|decode)${after(1)}`],
  ["WiFi", String.raw`\.(?:begin|softAP)${after(1)}`],
  ["keyStore|keystore", String.raw`\.load${after(1)}`],
  ["mysqli_connect|mysqli|PDO|Sequelize|FTP|PlainAuth|Minio|hash_hmac|create_user|create_superuser", after(2)],
];
