//! Text as the gate's rules compare it.

/// Lower case, without punctuation. Apostrophes join, so `Don’t` is `dont`.
pub fn words(text: &str) -> Vec<String> {
    let joined = text.to_lowercase().replace(['\'', '’'], "");
    joined
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
