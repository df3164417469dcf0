//! One op in the registry, with its type erased.

use std::sync::OnceLock;

use futures_util::future::BoxFuture;
use jsonschema::Validator;
use serde_json::{Map, Value};

use super::arguments;
use crate::error::{Error, Result};
use crate::ops::{Call, Op, Permission};
use crate::reply::{Answer, Done};

pub struct Entry {
    pub name: &'static str,
    pub summary: &'static str,
    pub example: &'static str,
    pub permission: Permission,
    pub needs_key_file: bool,
    derive_schema: fn(Option<&str>) -> Map<String, Value>,
    pub(super) result_fields: fn() -> Vec<(String, String)>,
    schema: OnceLock<Map<String, Value>>,
    validator: OnceLock<Result<Validator>>,
    build: fn(Value) -> Result<Box<dyn Parsed>>,
}

/// An op with its arguments.
pub trait Parsed: Send {
    fn is_sensitive(&self) -> bool;

    fn run(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Answer>>;
}

impl<T: Op> Parsed for T {
    fn is_sensitive(&self) -> bool {
        Op::is_sensitive(self)
    }

    fn run(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Answer>> {
        Box::pin(async { Op::run(*self, call).await.map(Done::boxed) })
    }
}

impl Entry {
    pub fn of<T: Op>() -> Self {
        Self {
            name: T::NAME,
            summary: T::SUMMARY,
            example: T::EXAMPLE,
            permission: T::PERMISSION,
            needs_key_file: T::NEEDS_KEY_FILE,
            derive_schema: arguments::schema::<T>,
            result_fields: arguments::documented_fields::<T::Output>,
            schema: OnceLock::new(),
            validator: OnceLock::new(),
            build: |arguments| {
                let op: T = serde_json::from_value(arguments)
                    .map_err(|error| arguments::invalid(&error.to_string(), T::NAME))?;
                op.check()?;
                Ok(Box::new(op))
            },
        }
    }

    pub(super) fn schema(&self, image_alias: Option<&str>) -> &Map<String, Value> {
        self.schema.get_or_init(|| (self.derive_schema)(image_alias))
    }

    pub(super) fn parse(&self, given: Map<String, Value>, image_alias: Option<&str>) -> Result<Box<dyn Parsed>> {
        let schema = self.schema(image_alias);
        let validator =
            self.validator.get_or_init(|| jsonschema::validator_for(&schema.clone().into()).map_err(Error::internal));
        (self.build)(arguments::checked(given, schema, validator.as_ref().map_err(Clone::clone)?, self.name)?)
    }
}
