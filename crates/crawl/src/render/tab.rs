//! One page in the browser, from its first request until its scripts have done.

use std::io;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::browser::Browser;
use crate::fetch::Response;

/// What a page's scripts may take, apart from waiting for what they ask for.
pub const RUN_TIME: Duration = Duration::from_secs(20);
/// The page's own clock runs this many milliseconds, as fast as it can, so timers cost no waiting.
const PAGE_TIME: u32 = 5000;
/// Those of a script's headers that are passed on.
const HEADERS: [&str; 5] = ["accept", "accept-language", "origin", "referer", "x-requested-with"];

pub enum Rendered {
    Html(String),
    /// A script sent the visitor to this address.
    Moved(String),
}

/// Answers a page's request for an address with some headers. The body must be decoded.
pub type Load<'a> =
    &'a mut dyn FnMut(&Url, Vec<(&'static str, String)>) -> io::Result<Option<Response>>;

/// Who the page is shown to.
pub struct Visitor<'a> {
    pub user_agent: &'a str,
    /// A language tag, or nothing.
    pub language: &'a str,
}

/// Runs a page, whose decoded answer is given. After an error the browser is of no more use.
pub fn render(
    browser: &mut Browser,
    url: &Url,
    page: &Response,
    visitor: &Visitor,
    load: Load,
) -> io::Result<Rendered> {
    let deadline = Instant::now() + RUN_TIME;
    let mut call = |method, params| browser.call("", method, params, deadline);
    // Each page has storage of its own, so that no choice of language sticks.
    let context = call("Target.createBrowserContext", json!({}))?["browserContextId"].take();
    call("Browser.setDownloadBehavior", json!({"behavior": "deny", "browserContextId": context}))?;
    let target = json!({"url": "about:blank", "browserContextId": context});
    let frame = call("Target.createTarget", target)?["targetId"].take();
    let session = call("Target.attachToTarget", json!({"targetId": frame, "flatten": true}))?;
    let session = session["sessionId"].as_str().unwrap_or_default();
    let mut tab = Tab { browser, session, frame, deadline: Instant::now() + RUN_TIME };
    let rendered = tab.run(url, page, visitor, load)?;
    browser.send("", "Target.disposeBrowserContext", json!({"browserContextId": context}));
    Ok(rendered)
}

struct Tab<'a> {
    browser: &'a mut Browser,
    session: &'a str,
    frame: Value,
    deadline: Instant,
}

impl Tab<'_> {
    fn call(&mut self, method: &str, params: Value) -> io::Result<Value> {
        self.browser.call(self.session, method, params, self.deadline)
    }

    fn send(&mut self, method: &str, params: Value) {
        self.browser.send(self.session, method, params);
    }

    fn run(
        &mut self,
        url: &Url,
        page: &Response,
        visitor: &Visitor,
        load: Load,
    ) -> io::Result<Rendered> {
        let agent = json!({"userAgent": visitor.user_agent, "acceptLanguage": visitor.language});
        self.call("Emulation.setUserAgentOverride", agent)?;
        self.call("Page.enable", json!({}))?;
        self.call("Fetch.enable", json!({}))?;
        self.send("Page.navigate", json!({"url": url.as_str()}));
        let mut page = Some(page);
        loop {
            let event = self.browser.event(self.session, self.deadline)?;
            let params = &event["params"];
            match event["method"].as_str().unwrap_or_default() {
                "Fetch.requestPaused"
                    if params["resourceType"] == "Document" && params["frameId"] == self.frame =>
                {
                    let address = params["request"]["url"].as_str().unwrap_or_default();
                    if page.is_none()
                        && address != url.as_str()
                        && params["request"]["method"] == "GET"
                    {
                        return Ok(Rendered::Moved(address.to_owned()));
                    }
                    self.answer(params, page.take());
                }
                "Fetch.requestPaused" => {
                    let asked = Instant::now();
                    let response = resource(params, load)?;
                    self.deadline += asked.elapsed();
                    self.answer(params, response.as_ref());
                }
                "Page.loadEventFired" if page.is_none() => {
                    let policy = json!({"policy": "pauseIfNetworkFetchesPending", "budget": PAGE_TIME, "maxVirtualTimeTaskStarvationCount": 1000});
                    self.send("Emulation.setVirtualTimePolicy", policy);
                }
                "Page.javascriptDialogOpening" => {
                    self.send("Page.handleJavaScriptDialog", json!({"accept": false}))
                }
                "Inspector.targetCrashed" => return Err(io::Error::other("the page crashed")),
                "Emulation.virtualTimeBudgetExpired" => break,
                _ => {}
            }
        }
        let root = self.call("DOM.getDocument", json!({"depth": 0}))?["root"]["nodeId"].take();
        let html = self.call("DOM.getOuterHTML", json!({"nodeId": root}))?;
        Ok(Rendered::Html(html["outerHTML"].as_str().unwrap_or_default().to_owned()))
    }

    fn answer(&mut self, request: &Value, response: Option<&Response>) {
        let id = &request["requestId"];
        let Some(Response { status, headers, body, .. }) = response else {
            return self
                .send("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"}));
        };
        let headers: Vec<_> =
            headers.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        let body = BASE64_STANDARD.encode(body);
        let answer = json!({"requestId": id, "responseCode": status, "responsePhrase": "-", "responseHeaders": headers, "body": body});
        self.send("Fetch.fulfillRequest", answer);
    }
}

/// Only scripts and the data that they ask for can add text. Frames are crawled as pages.
fn resource(params: &Value, load: Load) -> io::Result<Option<Response>> {
    let request = &params["request"];
    let url = request["url"].as_str().and_then(|url| Url::parse(url).ok());
    let Some(url) =
        url.filter(|url| matches!(url.scheme(), "http" | "https") && request["method"] == "GET")
    else {
        return Ok(None);
    };
    match params["resourceType"].as_str() {
        Some("Script" | "XHR" | "Fetch") => {
            let given = request["headers"].as_object().into_iter().flatten();
            let passed = given.filter_map(|(name, value)| {
                let name = HEADERS.into_iter().find(|it| it.eq_ignore_ascii_case(name))?;
                Some((name, value.as_str()?.to_owned()))
            });
            load(&url, passed.collect())
        }
        // Some applications do not start until their styles have come.
        Some("Stylesheet") => {
            let headers = [("content-type", "text/css"), ("access-control-allow-origin", "*")];
            let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
            Ok(Some(Response { status: 200, headers, ..Response::default() }))
        }
        _ => Ok(None),
    }
}
