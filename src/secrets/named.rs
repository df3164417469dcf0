//! Values that are secret by their name, however plain they look: `DB_PASS=otter`, a cookie, "your password is heron".

use std::ops::Range;

use crate::text::pattern;

/// A name that ends in one of these is a secret's, whatever it is glued to.
const ENDINGS: &str = "password passwd passphrase passcode passwort kennwort wachtwoord contraseña senha pwd secret token \
                       apikey accesskey secretkey privatekey credential credentials authorization cookie sessionid";
/// These are also parts of harmless words, so they count only as a whole word of the name, and as its last.
const LAST_WORDS: &str = "pass passe pw key auth pin otp totp cvv cvc salt sig signature session sid seed mnemonic";
/// Before "key" or "pass", these make it harmless.
const HARMLESS_KINDS: &str = "public primary foreign sort partition cache shortcut hot boarding";
/// After a secret's name, these say something about it and do not give it.
const PROPERTIES: &str = "length len count limit expiry expires ttl type name path file dir url uri endpoint enabled \
                          policy id ids hint strength usage reset";
/// What stands where a value would, in a program, a form or a message.
const NO_VALUES: &str = "true false null none string required optional invalid expired token authentication incorrect \
                         wrong not too now being set valid missing empty case weak strong the a an correct about";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn names_a_secret(name: &str) -> bool {
    let words: Vec<String> =
        pattern!(r"[A-Z]?[a-zñ]+|[A-Z]+").find_iter(name).map(|word| word.as_str().to_lowercase()).collect();
    let Some((last, before)) = words.split_last() else { return false };
    let is_telling = |word: &String| ENDINGS.split(' ').any(|ending| word.ends_with(ending));
    let is_harmless = before.last().is_some_and(|kind| is_among(HARMLESS_KINDS, kind));
    // "Enter the password below:" names no value, so words with spaces between them count by their last.
    let tells_earlier = !name.contains(' ') && before.iter().any(is_telling) && !is_among(PROPERTIES, last);
    is_telling(last) || tells_earlier || (is_among(LAST_WORDS, last) && !is_harmless)
}

fn is_a_value(value: &str) -> bool {
    value.contains(char::is_alphanumeric)
        && !pattern!(r"^(?:\$[{(A-Z]|[<{]|process\.env|[\w.]+[(\[])").is_match(value)
        && !is_among(NO_VALUES, &value.trim_end_matches([',', ';', '.']).to_lowercase())
}

/// In bytes of `text`, where a tab stands for a wide gap.
pub fn values(text: &str) -> Vec<Range<usize>> {
    let names =
        pattern!(r#"((?:[A-Za-z]+ )?[A-Za-z_][\wñ.-]*)["'”]?(?: ?(?:=>|:=|[:=]+)[ \t]?|\t)"#).captures_iter(text);
    let assigned = names.filter_map(|found| {
        let (name, rest) = (found.get(1)?.as_str(), found.get(0)?.end());
        let last = name.rsplit(' ').next()?;
        // A reader may take the underscore of a name for a space.
        let is_secret = names_a_secret(name) || (last.contains(['_', '-']) && names_a_secret(last));
        is_secret.then(|| value_after(text, rest, last))?
    });
    let told = pattern!(
        r#"(?ix) \b(?:your|the|my|our|its|new|temporary|ihr|dein)\s(?:[\w-]+\s){0,2}
            (?:password|passphrase|passcode|pin|passwort|kennwort|secret|token|api\skey|(?:verification|security|login|one-time)\scode)
            \s(?:for\s\S+\s(?:\S+\s)?)?(?:is|ist|lautet|to)\ ?:?\s["'“]?(\S+)
        | (?: --(?:password|passwd|pass|token|secret|api-key)\ | \b(?:mysql\w*|mariadb\S*)\ [^\n]*?(?-i:\B-p)
            | \b(?:sshpass|(?:docker|podman|az)\ login|mongo\w*)\b[^\n]*?(?-i:\ -p)\ ? | \bredis-cli\b[^\n]*?\ -a\  | \b(?:curl|wget)\b[^\n]*?\ (?:-u|--user)\ [^\s:]+: ) (\S+)
        | (?-i:\bBearer)\s([\w.~+/=-]{8,})
        | ://[^\s:/@]*:([^\s/]+)@
        | WIFI:.*\bP:([^;]+)
        | (?m:^)(?:password|api\ key|secret\ key|client\ secret|access\ token):?\n(\S*\d\S*)(?m:$)"#
    );
    let told = told
        .captures_iter(text)
        .filter_map(|found| (1..=6).find_map(|group| found.get(group)))
        .map(|value| value.range());
    assigned.chain(told).filter(|value| is_a_value(&text[value.clone()])).collect()
}

/// Up to its closing quotation mark. A setting and a header go to the end of their line, and any other is one word.
fn value_after(text: &str, start: usize, name: &str) -> Option<Range<usize>> {
    let rest = &text[start..];
    let takes_the_line =
        pattern!(r"^[A-Z\d]+_[A-Z\d_]+$|(?i:cookie|authorization|passphrase|mnemonic|seed)$").is_match(name);
    let quoted = pattern!(r#"^["'“]([^"'”\n]+)"#).captures(rest);
    let plain = if takes_the_line { pattern!(r"^([^\n\t]+?)(?: #|[\n\t]|$)") } else { pattern!(r"^([^\s&]{3,})") };
    let value = quoted.or_else(|| plain.captures(rest))?.get(1)?;
    Some(start + value.start()..start + value.end())
}
