//! What a model writes around its answer: its thoughts, and its family's own marks.

use crate::text::pattern;

/// The answer alone, and whether there were thoughts before it.
pub fn without_them(text: &str) -> (String, bool) {
    // Those of Qwen and most others, Gemma, Kimi and Mistral. A block that is never closed leaves no answer.
    let block = pattern!(
        r"(?is)^\s*(?:<think(?:ing)?>|<\|channel>thought|◁think▷|\[THINK\]).*?(?:</think(?:ing)?>|<channel\|>|◁/think▷|\[/THINK\]|$)"
    );
    // vLLM may send only the closing tag.
    let lone_end = || pattern!(r"</think>").find(text).filter(|end| !text[..end.start()].contains("<think>"));
    let thinking = block.find(text).or_else(lone_end);
    let answer = text[thinking.map_or(0, |thinking| thinking.end())..].trim();
    let in_tags = answer.strip_prefix("<answer>").map(|rest| rest.strip_suffix("</answer>").unwrap_or(rest));
    // GLM puts its final answer in a box.
    let answer = pattern!(r"<\|(?:begin|end)_of_box\|>").replace_all(in_tags.unwrap_or(answer), "");
    (answer.trim().into(), thinking.is_some())
}
