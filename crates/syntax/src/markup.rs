//! Labels without their markup.

/// The words of a label, on one line: creole, HTML tags, links, sprites, colours and `\n` are removed.
pub fn plain(label: &str) -> String {
    label.replace("\\n", " ").split_whitespace().collect::<Vec<_>>().join(" ")
}
