//! Prepared pictures put in S3-compatible storage.

use std::time::Duration;

use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path;
use object_store::signer::Signer;
use object_store::{Attribute, Attributes, ClientOptions, ObjectStore, RetryConfig};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::config::{self, Config, is_loopback};
use crate::error::{Code, Error, Result};
use crate::picture::Prepared;
use crate::text::{clip, pattern};

pub struct Storage {
    store: AmazonS3,
    public_url: Option<Url>,
    link_life: Duration,
    secret: SecretString,
}

impl Storage {
    pub fn new(config: &Config) -> Result<Self> {
        let lacking = |what: &str| {
            Code::UploadFailed.error(
                format!("No storage is configured: the key file lacks {what}."),
                format!(
                    "Add a [storage] table with endpoint, bucket, region, access_key_id and secret_access_key to {}.",
                    config.key_file().display()
                ),
            )
        };
        let table = config.storage.as_ref().ok_or_else(|| lacking("[storage]"))?;
        let required = |value: Option<&str>, key| {
            value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()).ok_or_else(|| lacking(key))
        };
        let invalid = |fault| config::invalid(&config.key_file(), fault);
        let is_safe = |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
        let endpoint = Url::parse(&required(table.endpoint.as_deref(), "endpoint")?).ok().filter(is_safe);
        let endpoint =
            endpoint.ok_or_else(|| invalid("`storage.endpoint` must be an https address, or http on this machine"))?;
        let public_url = table.public_url.as_deref().map(Url::parse).transpose();
        let public_url = public_url.map_err(|_| invalid("`storage.public_url` is not an address"))?;
        // Without both keys, the library would ask the cloud's metadata service for some.
        let key_id = required(table.access_key_id.as_deref(), "access_key_id")?;
        let secret = required(table.secret_access_key.as_ref().map(ExposeSecret::expose_secret), "secret_access_key")?;
        let bucket = required(table.bucket.as_deref(), "bucket")?;
        if ![&key_id, &table.region, &bucket].iter().all(|value| value.chars().all(|c| c.is_ascii_graphic())) {
            return Err(invalid("`storage.access_key_id`, `region` or `bucket` holds a space or a special character"));
        }

        crate::http::enable_tls();
        let options =
            ClientOptions::new().with_allow_http(endpoint.scheme() == "http").with_timeout(Duration::from_secs(20));
        let store = AmazonS3Builder::new()
            .with_client_options(options)
            .with_endpoint(endpoint.as_str().trim_end_matches('/'))
            .with_bucket_name(bucket.trim_matches('/'))
            .with_region(&table.region)
            .with_access_key_id(key_id)
            .with_secret_access_key(&secret)
            .with_retry(RetryConfig {
                max_retries: 2,
                retry_timeout: Duration::from_secs(25),
                ..RetryConfig::default()
            })
            .build();
        let secret = SecretString::from(secret);
        let store = store.map_err(|error| failed(&error, &secret))?;
        Ok(Self { store, public_url, link_life: Duration::from_secs(table.link_seconds), secret })
    }

    /// Returns the link to the stored picture.
    pub async fn put(&self, key: &str, picture: &Prepared) -> Result<Url> {
        let path = Path::parse(key).map_err(Error::internal)?;
        let attributes = Attributes::from_iter([(Attribute::ContentType, picture.format().mime_type())]);
        let stored = self.store.put_opts(&path, picture.bytes().to_vec().into(), attributes.into()).await;
        stored.map_err(|error| failed(&error, &self.secret))?;
        match self.public_url.clone() {
            Some(mut link) => {
                link.set_path(&format!("{}/{key}", link.path().trim_end_matches('/')));
                Ok(link)
            }
            None => {
                let signed = self.store.signed_url(reqwest::Method::GET, &path, self.link_life).await;
                signed.map_err(|error| failed(&error, &self.secret))
            }
        }
    }
}

fn failed(error: &object_store::Error, secret: &SecretString) -> Error {
    let said = crate::error::root_cause(error).replace(secret.expose_secret(), "[key]");
    // S3's errors are XML, in which only the code and the message are for people.
    let parts: Vec<&str> =
        pattern!(r"<(?:Code|Message)>([^<]*)").captures_iter(&said).filter_map(|c| Some(c.get(1)?.as_str())).collect();
    Code::UploadFailed.error(
        format!(
            "The upload failed: {}.",
            clip(&if parts.is_empty() { said.clone() } else { parts.join(": ") }, 400).trim_end_matches('.')
        ),
        "Check the endpoint, region and keys under [storage] in the key file, and that the bucket exists.",
    )
}
