//! Models from the Hugging Face hub, kept in the cache that its Python library uses.
//!
//! A model stays at the commit that was first fetched, and files that it lacks are remembered, so a
//! second run needs no network. The `hf-hub` crate would bring over 200 crates for these two requests.

mod environment;
mod request;

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use diglot_core::Draft;
use ureq::http::Response;
use ureq::{Agent, Body};

use self::request::{Fault, header};

/// Why a model's file could not be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name of a model or a file is not one that the hub could have.
    #[error("{0:?} is not a name that the model hub uses")]
    Name(String),
    /// The hub does not show this model.
    #[error(
        "{endpoint} has no model {name} (status {status}): check the name, or set a valid HF_TOKEN if it is private"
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
    /// The key to private models. It goes to the endpoint's origin alone.
    pub token: Option<String>,
    /// The folder that holds a folder for each model.
    pub cache: PathBuf,
    /// More such folders, whose models are used if `cache` lacks them.
    pub other_caches: Vec<PathBuf>,
    /// Whether to use only what is in the cache. A file that is not there counts as not existing,
    /// since a whole download leaves no note of those.
    pub offline: bool,
    /// The pause before a request is tried again, which doubles each time.
    pub first_wait: Duration,
}

impl Hub {
    /// Finds a model such as `sentence-transformers/LaBSE`, in the cache or else on the hub.
    pub fn model(self, name: &str) -> Result<Model, Error> {
        if !is_plain(name) || name.matches('/').count() > 1 {
            return Err(Error::Name(name.into()));
        }
        let folder_in =
            |cache: &PathBuf| cache.join(format!("models--{}", name.replace('/', "--")));
        let mut folders = std::iter::once(&self.cache).chain(&self.other_caches).map(folder_in);
        let cached = folders.find(|folder| folder.join("refs/main").is_file());
        let folder = cached.unwrap_or_else(|| folder_in(&self.cache));
        let reference = folder.join("refs/main");
        let commit = fs::read_to_string(&reference).unwrap_or_default().trim().into();
        let agent = request::agent();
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
    /// Whether it has only the files that are in the cache.
    pub fn is_offline(&self) -> bool {
        self.hub.offline
    }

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
        } else if absence.is_file() || self.hub.offline {
            return Ok(None);
        }
        let url = format!("{}/{}/resolve/{}/{file}", self.hub.endpoint, self.name, self.commit);
        self.hub.get(&self.agent, &url, |response| match response.status().as_u16() {
            200 => download(&url, response, &path, progress).map(|()| Some(path.clone())),
            // The model or its commit may be what is gone, which says nothing of the file.
            404 if header(&response, "x-error-code").is_none_or(|code| code == "EntryNotFound") => {
                // A cache that others filled may be closed to writing, and serves all the same.
                _ = store(&absence, b"");
                Ok(None)
            }
            status @ (401 | 403) => {
                Err(failure(&url, format!("status {status}: a gated model needs HF_TOKEN")).into())
            }
            status => Err(failure(&url, format!("status {status}")).into()),
        })
    }

    fn latest_commit(&self) -> Result<String, Error> {
        #[derive(serde::Deserialize)]
        struct About {
            sha: String,
        }
        let url = format!("{}/api/models/{}", self.hub.endpoint, self.name);
        let body =
            self.hub.get(&self.agent, &url, |mut response| match response.status().as_u16() {
                200 => response
                    .body_mut()
                    .read_to_vec()
                    .map_err(|it| Fault::Passing(it.to_string(), None)),
                status @ (401 | 403 | 404) => {
                    let (endpoint, name) = (self.hub.endpoint.clone(), self.name.clone());
                    Err(Error::Unknown { endpoint, name, status }.into())
                }
                status => Err(failure(&url, format!("status {status}")).into()),
            })?;
        let commit = serde_json::from_slice(&body).ok().map(|about: About| about.sha);
        commit.filter(|sha| is_commit(sha)).ok_or_else(|| failure(&url, "the answer is no model's"))
    }
}

fn download(
    url: &str,
    response: Response<Body>,
    path: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Fault> {
    let total = response.body().content_length();
    // The client notices a cut in a body that has a length or comes in chunks, and in no other.
    if total.is_none() && !response.headers().contains_key("transfer-encoding") {
        return Err(failure(url, "the answer has no length, so it may not be whole").into());
    }
    let mut draft = draft(path).map_err(unwritable(path))?;
    let (mut body, mut buffer, mut done) =
        (response.into_body().into_reader(), vec![0; 1 << 16], 0);
    loop {
        progress(Progress { done, total });
        let cut = |error| Fault::Passing(format!("cut short after {done} bytes ({error})"), None);
        let count = body.read(&mut buffer).map_err(cut)?;
        if count == 0 {
            return Ok(publish(draft).map_err(unwritable(path))?);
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
