//! Prints dom_smoothie's main text for each page of a JSON Lines file.

use dom_smoothie::{Config, Readability, TextMode};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).ok_or("give a JSON Lines file")?;
    for line in std::fs::read_to_string(file)?.lines() {
        let page: Value = serde_json::from_str(line)?;
        let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
        let reader =
            Readability::new(page["html"].as_str().unwrap_or_default(), None, Some(config));
        let text =
            reader.and_then(|mut reader| reader.parse()).map(|it| it.text_content.to_string());
        println!("{}", json!({"id": page["id"], "text": text.ok()}));
    }
    Ok(())
}
