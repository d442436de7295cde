//! The variables and files by which the hub's Python libraries are set up.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use super::Hub;

fn text(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_on(name: &str) -> bool {
    text(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
}

/// No shell has read a value from an env file, so it may still open with `~` or hold `$USER`.
fn path(name: &str) -> Option<PathBuf> {
    let value = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
    let home = || env::home_dir()?.into_os_string().into_string().ok();
    let expand =
        |text| shellexpand::full_with_context_no_errors(text, home, |it| env::var(it).ok());
    Some(value.to_str().map_or(value.clone(), |text| expand(text).into_owned().into()))
}

impl Hub {
    /// The hub, token and caches that `huggingface_hub` and sentence-transformers would use.
    pub fn from_env() -> Self {
        let caches = path("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let login = || {
            let saved =
                fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token")));
            let token = saved.ok()?.trim().to_owned();
            (!token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")).then_some(token)
        };
        let cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
        let others = ["SENTENCE_TRANSFORMERS_HOME", "TRANSFORMERS_CACHE"];
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            token: text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(login),
            cache: cache.unwrap_or_else(|| home.join("hub")),
            other_caches: others.into_iter().filter_map(path).collect(),
            offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
            first_wait: Duration::from_secs(1),
        }
    }
}
