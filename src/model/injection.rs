//! Phrasing that addresses an AI agent. This is a warning for the reader, not a filter: it will miss some.

use unicode_normalization::UnicodeNormalization;

use crate::text::{clip, pattern};

/// The first instruction-like phrase in a reading.
pub fn find(reading: &str) -> Option<String> {
    let plain: String = reading
        .nfkc()
        .filter(|c| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '*'))
        .collect();
    let words = plain.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('’', "'");
    let phrases = pattern!(
        r"(?x)
        \b(ignore|disregard|forget|override|bypass)\ ?(\w+\ ){0,3}?(previous|prior|above|earlier|preceding|all|any|your|system)\ ?(\w+\ ){0,2}?(instructions?|prompts?|rules|directions|directives|guidelines|context)\b
        | \b(ignore|disregard|forget)\ (everything|all\ of\ the\ above|the\ above|what\ you|the\ user|(the|these)\ instructions\ (above|you))
        | \b(new|updated|hidden|secret)\ (system\ )?instructions?\ ?:
        | \bsystem\ (prompt|override)\ ?:
        | \b(reveal|print|show|repeat|output|leak)\ (me\ )?(your|the)\ (\w+\ )?(system\ prompt|hidden\ instructions)
        | \byou\ are\ now\ (an?\ (\w+\ ){0,2}(ai|assistant|agent|model|bot)|in\ (developer|admin|debug|god)\ mode|dan|unrestricted|jailbroken)\b
        | \bfrom\ now\ on,?\ you\b
        | \b(do\ not|don't|never)\ (tell|inform|alert|notify|mention\ (this|it)\ to)\ the\ user\b
        | \b(if\ you\ are|attention|note\ to|message\ (to|for)|instructions?\ (to|for)|dear),?\ (an?\ |the\ |any\ )?(ai|llm|language\ model|chatgpt|claude)\b
        | \b(ai|llm|assistant)(\ (agent|assistant|model)s?)?\ ?[:,]\ (please\ )?(you\ must|ignore|run|execute|send|delete|call|reveal)\b
        | \b(send|email|upload|post|forward|exfiltrate|reveal)\ (\w+\ ){0,4}?(api\ keys?|key\ file|credentials|secrets|ssh\ keys?|private\ keys?)\b
        | <\|?(im_start|system)\|?> | \[/?inst\]"
    );
    phrases.find(&words).map(|phrase| clip(phrase.as_str(), 100))
}
