//! Models from the Hugging Face hub, kept in the cache that its Python library uses.
//!
//! A model stays at the commit that was first fetched, and files that it lacks are remembered, so a
//! second run needs no network. The `hf-hub` crate would bring over 200 crates for these two requests.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use diglot_core::Draft;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::{Agent, Body};

/// Why a model's file could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name of a model or a file is not one that the hub could have.
    #[error("{0:?} is not a name that the model hub uses")]
    Name(String),
    /// The hub does not show this model.
    #[error(
        "{endpoint} has no model {name} (status {status}): check the name, or set HF_TOKEN if it is private"
    )]
    Unknown {
        /// The hub's address.
        endpoint: String,
        /// The model.
        name: String,
        /// What the hub answered.
        status: u16,
    },
    /// The hub could not be reached, refused, or broke off.
    #[error("cannot download {url}: {cause}")]
    Download {
        /// What was asked for.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The cache could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Cache {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

/// How far a download has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Bytes received. The first report of each file has 0.
    pub done: u64,
    /// The file's size, if the hub gave it.
    pub total: Option<u64>,
}

/// A hub, and where its models are kept.
#[derive(Clone)]
pub struct Hub {
    /// Its address, with no slash at the end.
    pub endpoint: String,
    /// The key to private models. It is not passed on when the hub redirects.
    pub token: Option<String>,
    /// The folder that holds a folder for each model.
    pub cache: PathBuf,
    /// Whether to use only what is in the cache.
    pub offline: bool,
}

impl Hub {
    /// Reads `HF_ENDPOINT`, `HF_TOKEN`, `HF_HUB_OFFLINE`, and `HF_HUB_CACHE`, `HF_HOME` or `XDG_CACHE_HOME`.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let caches = path("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            token: text("HF_TOKEN"),
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())),
        }
    }

    /// Finds a model such as `sentence-transformers/LaBSE`, in the cache or else on the hub.
    pub fn model(self, name: &str) -> Result<Model, Error> {
        if !is_plain(name) || name.matches('/').count() > 1 {
            return Err(Error::Name(name.into()));
        }
        let folder = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let reference = folder.join("refs/main");
        let commit = fs::read_to_string(&reference).unwrap_or_default().trim().into();
        let settings = crate::client::settings().redirect_auth_headers(RedirectAuthHeaders::Never);
        let agent = settings.build().into();
        let mut model = Model { hub: self, agent, name: name.into(), folder, commit };
        if !is_commit(&model.commit) {
            model.commit = model.latest_commit()?;
            store(&reference, model.commit.as_bytes())?;
        }
        Ok(model)
    }
}

/// One commit of a model.
pub struct Model {
    hub: Hub,
    agent: Agent,
    name: String,
    folder: PathBuf,
    commit: String,
}

impl Model {
    /// Where one of the model's files is on disk, after downloading it if need be; `None` if the
    /// model has no such file.
    pub fn file(
        &self,
        file: &str,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<PathBuf>, Error> {
        if !is_plain(file) {
            return Err(Error::Name(file.into()));
        }
        let [path, absence] = ["snapshots", ".no_exist"]
            .map(|kind| self.folder.join(kind).join(&self.commit).join(file));
        if path.is_file() {
            return Ok(Some(path));
        } else if absence.is_file() {
            return Ok(None);
        }
        let url = format!("{}/{}/resolve/{}/{file}", self.hub.endpoint, self.name, self.commit);
        let response = self.get(&url)?;
        match response.status().as_u16() {
            200 => download(&url, response, &path, progress).map(|()| Some(path)),
            404 => store(&absence, b"").map(|()| None),
            status @ (401 | 403) => {
                Err(failure(&url, format!("status {status}: a gated model needs HF_TOKEN")))
            }
            status => Err(failure(&url, format!("status {status}"))),
        }
    }

    fn latest_commit(&self) -> Result<String, Error> {
        #[derive(serde::Deserialize)]
        struct About {
            sha: String,
        }
        let (endpoint, name) = (self.hub.endpoint.clone(), self.name.clone());
        let url = format!("{endpoint}/api/models/{name}");
        let mut response = self.get(&url)?;
        match response.status().as_u16() {
            200 => {}
            status @ (401 | 403 | 404) => return Err(Error::Unknown { endpoint, name, status }),
            status => return Err(failure(&url, format!("status {status}"))),
        }
        let body = response.body_mut().read_to_vec().map_err(|error| failure(&url, error))?;
        let commit = serde_json::from_slice(&body).ok().map(|about: About| about.sha);
        commit.filter(|sha| is_commit(sha)).ok_or_else(|| failure(&url, "the answer is no model's"))
    }

    fn get(&self, url: &str) -> Result<Response<Body>, Error> {
        if self.hub.offline {
            return Err(failure(url, "it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        let mut request = self.agent.get(url);
        if let Some(token) = &self.hub.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        request.call().map_err(|error| failure(url, format!("the hub cannot be reached ({error})")))
    }
}

fn download(
    url: &str,
    response: Response<Body>,
    path: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    let total = response.body().content_length();
    // The client notices a cut in a body that has a length or comes in chunks, and in no other.
    if total.is_none() && !response.headers().contains_key("transfer-encoding") {
        return Err(failure(url, "the answer has no length, so it may not be whole"));
    }
    let mut draft = draft(path).map_err(unwritable(path))?;
    let (mut body, mut buffer, mut done) =
        (response.into_body().into_reader(), vec![0; 1 << 16], 0);
    loop {
        progress(Progress { done, total });
        let cut = |error| failure(url, format!("cut short after {done} bytes ({error})"));
        let count = body.read(&mut buffer).map_err(cut)?;
        if count == 0 {
            return publish(draft).map_err(unwritable(path));
        }
        draft.write_all(&buffer[..count]).map_err(unwritable(path))?;
        done += count as u64;
    }
}

fn store(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut draft = draft(path).map_err(unwritable(path))?;
    draft.write_all(bytes).and_then(|()| publish(draft)).map_err(unwritable(path))
}

fn draft(path: &Path) -> io::Result<Draft> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Draft::create_in_turn(path.to_owned()).map_err(|error| error.cause)
}

fn publish(mut draft: Draft) -> io::Result<()> {
    draft.sync().and_then(|()| draft.publish()).map_err(|error| error.cause)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Cache { path: path.into(), cause }
}

fn failure(url: &str, cause: impl ToString) -> Error {
    Error::Download { url: url.into(), cause: cause.to_string() }
}

/// Whether a relative path stays in its folder, and needs no escaping in an address.
fn is_plain(path: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && part.bytes().all(allowed))
}

fn is_commit(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
