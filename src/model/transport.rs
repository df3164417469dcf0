//! One request to a provider: bounded retries, one deadline, a capped reply and no redirects.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, RequestBuilder, StatusCode};
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::time::Instant;
use url::Origin;

use super::Dialect;
use super::failure::{Fault, Refusal};
use crate::config::ModelConfig;
use crate::error::{Code, Result, root_cause};
use crate::http::{self, BodyError};
use crate::text::clip;
use crate::work;

/// Of an error, only this much is searched for its kind.
const LONGEST_ERROR: usize = 8000;
const RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(400);
/// A client gives a call about a minute.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// A limit for each minute asks for up to one, and a little more.
const LONGEST_PATIENT_WAIT: Duration = Duration::from_secs(65);
/// OpenRouter's list of models, the largest reply expected, is about a megabyte.
const MAX_REPLY_BYTES: u64 = 8 << 20;

/// A POST, or without a body a GET.
pub struct Request {
    pub url: String,
    pub body: Option<Value>,
}

pub struct Transport {
    client: Client,
    headers: HeaderMap,
    time_left: Duration,
    /// Set by the first request, so that waiting for a picture to be ready does not count as the model's time.
    deadline: OnceLock<Instant>,
    /// Whether it waits longer when the server asks it to. That time is not the model's.
    pub is_patient: bool,
    excused: Mutex<Duration>,
}

impl Transport {
    pub async fn new(model: &ModelConfig, dialect: &dyn Dialect, time_left: Duration) -> Result<Self> {
        let mut headers = HeaderMap::new();
        for (name, value) in dialect.headers(model, model.key.as_ref().map(ExposeSecret::expose_secret)) {
            let mut value = HeaderValue::from_str(&value).map_err(|_| {
                Code::ConfigInvalid
                    .error(format!("The value for the {name} header is not valid."), "Correct it in the key file.")
            })?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(Self {
            client: client(model).await?,
            headers,
            time_left,
            deadline: OnceLock::new(),
            is_patient: false,
            excused: Mutex::default(),
        })
    }

    pub fn deadline(&self) -> Instant {
        *self.deadline.get_or_init(|| Instant::now() + self.time_left)
            + *self.excused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps what is left of the time for the next request.
    pub fn pause_clock(&mut self) {
        if let Some(deadline) = self.deadline.take() {
            self.time_left = deadline.saturating_duration_since(Instant::now());
        }
    }

    pub async fn send(&self, request: Request) -> Result<Value, Fault> {
        let request = self.build(request);
        let mut retries = 0;
        loop {
            let fault = match self.attempt(request.try_clone().ok_or(Fault::NotUnderstood)?).await {
                Err(fault) if retries < RETRIES && fault.may_pass() => fault,
                settled => return settled,
            };
            let backoff = (FIRST_WAIT * (1 << retries)).mul_f64(1.0 + fastrand::f64() / 4.0);
            let wait = fault.asked_wait().unwrap_or(backoff);
            if self.is_patient && (LONGEST_WAIT..=LONGEST_PATIENT_WAIT).contains(&wait) {
                *self.excused.lock().unwrap_or_else(PoisonError::into_inner) += wait;
            } else if wait > LONGEST_WAIT || Instant::now() + wait >= self.deadline() {
                return Err(fault);
            }
            tracing::debug!(?wait, "asking the model again");
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }

    pub async fn send_once(&self, request: Request) -> Result<Value, Fault> {
        self.attempt(self.build(request)).await
    }

    fn build(&self, request: Request) -> RequestBuilder {
        match request.body {
            Some(body) => self.client.post(request.url).header(CONTENT_TYPE, "application/json").body(body.to_string()),
            None => self.client.get(request.url),
        }
        .headers(self.headers.clone())
    }

    async fn attempt(&self, request: RequestBuilder) -> Result<Value, Fault> {
        tokio::time::timeout_at(self.deadline(), exchange(request)).await.unwrap_or(Err(Fault::TimedOut))
    }
}

/// The last address's client is kept for its open connections and its loaded certificates.
async fn client(model: &ModelConfig) -> Result<Client> {
    static LAST: Mutex<Option<(Origin, Client)>> = Mutex::new(None);
    let model = model.clone();
    work::blocking(move || {
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, client)) = last.as_ref().filter(|(origin, _)| *origin == model.base_url.origin()) {
            return Ok(client.clone());
        }
        let built = http::client_for(&model.base_url)
            .connect_timeout(Duration::from_secs(15))
            .pool_max_idle_per_host(4)
            .build();
        let client = built.map_err(|error| Fault::Unreachable(root_cause(&error)).explain(&model))?;
        *last = Some((model.base_url.origin(), client.clone()));
        Ok(client)
    })
    .await
}

async fn exchange(request: RequestBuilder) -> Result<Value, Fault> {
    let response = request.send().await.map_err(|error| match root_cause(&error) {
        cause if error.is_connect() || error.is_builder() => Fault::Unreachable(cause),
        cause => Fault::Interrupted(cause),
    })?;
    let (status, headers) = (response.status(), response.headers().clone());
    if status.is_redirection() {
        return Err(Fault::Redirected);
    }
    let bytes = http::read_capped(response, MAX_REPLY_BYTES).await.map_err(|error| match error {
        BodyError::TooLong => Fault::TooLong,
        BodyError::Broken(error) => Fault::Interrupted(root_cause(&error)),
    })?;
    work::blocking(move || Ok(understood(status, &headers, &bytes))).await.unwrap_or(Err(Fault::NotUnderstood))
}

fn understood(status: StatusCode, headers: &HeaderMap, bytes: &[u8]) -> Result<Value, Fault> {
    let body: Option<Value> = serde_json::from_slice(bytes).ok();
    // Gemini wraps some errors in a list, and OpenRouter sends some with status 200.
    let error = body.as_ref().and_then(|body| {
        ["/error", "/0/error", "/choices/0/error"]
            .iter()
            .find_map(|at| body.pointer(at).filter(|error| !error.is_null()))
    });
    if status.is_success() && error.is_none() {
        return body.ok_or(Fault::NotUnderstood);
    }
    let error = error.or(body.as_ref()).cloned().unwrap_or_else(|| String::from_utf8_lossy(bytes).into());
    Err(Fault::Refused(refusal(status.as_u16(), headers, &error)))
}

fn refusal(status: u16, headers: &HeaderMap, error: &Value) -> Refusal {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    // A wait too long to hold is still a very long wait.
    let seconds =
        |text: &str| text.parse().ok().map(|s: f64| Duration::try_from_secs_f64(s.max(0.0)).unwrap_or(Duration::MAX));
    let until =
        |date: &str| Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let in_body = || {
        error["details"]
            .as_array()?
            .iter()
            .find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
    };
    let inner_status =
        error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code));
    let message = [error, &error["message"], &error["detail"]]
        .iter()
        .find_map(|m| m.as_str())
        .map_or_else(|| error.to_string(), Into::into);
    Refusal {
        status: if status < 300 { inner_status.unwrap_or(status) } else { status },
        // OpenRouter keeps the real cause apart.
        message: match &error["metadata"]["raw"] {
            Value::Null => message,
            Value::String(raw) => format!("{message}: {raw}"),
            raw => format!("{message}: {raw}"),
        },
        whole: clip(&error.to_string(), LONGEST_ERROR).to_lowercase(),
        wait: header("retry-after-ms")
            .and_then(|milliseconds| Some(seconds(milliseconds)? / 1000))
            .or_else(|| header("retry-after").and_then(|after| seconds(after).or_else(|| until(after))))
            .or_else(in_body),
        should_retry: header("x-should-retry").and_then(|flag| flag.parse().ok()),
    }
}
