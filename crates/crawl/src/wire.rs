//! Two things that HTTP asks of a client and ureq does not do, done on its connections.
//!
//! A request for an `http` address goes to a proxy with the whole address, since proxies seldom
//! allow a tunnel to port 80. And a header that goes on in an indented line is read as one.

use diglot_core::Headers;
use ureq::config::Config;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Error, ProxyProtocol};

use crate::secrets::basic_authorization;

#[derive(Debug)]
pub struct Wire {
    connector: DefaultConnector,
    /// Settings with no proxy, by which the proxy itself is reached.
    direct: Config,
}

impl Wire {
    pub fn new(direct: Config) -> Self {
        Self { connector: DefaultConnector::new(), direct }
    }
}

impl Connector for Wire {
    type Out = Connection;

    fn connect(&self, to: &ConnectionDetails, _: Option<()>) -> Result<Option<Connection>, Error> {
        let proxy = to.config.proxy().filter(|proxy| {
            matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)
                && !to.needs_tls()
                && !proxy.is_no_proxy(to.uri)
        });
        let Some(proxy) = proxy else {
            let inner = self.connector.connect(to, None)?;
            return Ok(inner.map(|inner| Connection { inner, forwarding: None, in_head: false }));
        };
        let to_proxy = ConnectionDetails {
            uri: proxy.uri(),
            addrs: to.resolver.resolve(proxy.uri(), to.config, to.timeout)?,
            config: &self.direct,
            current_time: to.current_time.clone(),
            run_connector: to.run_connector.clone(),
            register_shutdown: to.register_shutdown.clone(),
            ..*to
        };
        let port = to.uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        let login = proxy.username().map(|user| {
            let password = proxy.password().unwrap_or_default();
            let login = basic_authorization(user.as_bytes(), password.as_bytes());
            format!("proxy-authorization: {login}\r\n")
        });
        let forwarding = Some(Forwarding {
            origin: format!("http://{}{port}", to.uri.host().unwrap_or_default()),
            header: login.unwrap_or_default(),
        });
        let inner = self.connector.connect(&to_proxy, None)?;
        Ok(inner.map(|inner| Connection { inner, forwarding, in_head: false }))
    }
}

/// What a proxy needs in each request.
#[derive(Debug)]
struct Forwarding {
    origin: String,
    header: String,
}

#[derive(Debug)]
pub struct Connection {
    inner: Box<dyn Transport>,
    forwarding: Option<Forwarding>,
    /// Whether a request has gone out, and the head of its answer is not yet all here.
    in_head: bool,
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, mut amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.in_head = true;
        let output = self.inner.buffers().output();
        if let Some(Forwarding { origin, header }) = &self.forwarding
            && let Some(request) = output[..amount].strip_prefix(b"GET ")
            && let Some(end) = request.iter().position(|&byte| byte == b'\n')
        {
            let (line, rest) = request.split_at(end + 1);
            let request = [b"GET ", origin.as_bytes(), line, header.as_bytes(), rest].concat();
            amount = request.len();
            let room = output.get_mut(..amount);
            room.ok_or_else(|| Error::BadUri("too long".to_owned()))?.copy_from_slice(&request);
        }
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let has_more = self.inner.await_input(timeout)?;
        let buffers = self.inner.buffers();
        // A tunnel is a connection too, and what passes through it must stay as it is.
        if self.in_head && buffers.input().starts_with(b"HTTP/") {
            let length = Headers::length(buffers.input());
            self.in_head = length.is_none();
            if let Some(input) = unfolded(buffers.input(), length) {
                buffers.input_consume(input.len());
                buffers.input_append_buf()[..input.len()].copy_from_slice(&input);
                buffers.input_appended(input.len());
            }
        }
        Ok(has_more)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}

/// The input with spaces for the line breaks within headers, if its head has any.
fn unfolded(input: &[u8], head_length: Option<usize>) -> Option<Vec<u8>> {
    let (head, mut unfolded) = (&input[..head_length.unwrap_or(input.len())], None);
    for (at, three) in head.windows(3).enumerate() {
        if let [before, b'\n', b' ' | b'\t'] = three {
            let start = at + usize::from(*before != b'\r');
            unfolded.get_or_insert_with(|| input.to_vec())[start..at + 2].fill(b' ');
        }
    }
    unfolded
}
