//! Feeds a document to serde's derived readers. Unlike `serde_json`'s own, its errors are typed,
//! and it takes YAML as people write it: an empty key is absent, and any scalar will do for text.

use super::{Expected, Mistake};
use crate::api::json::plain;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Reader<'de>(pub &'de Value);

impl<'de> Reader<'de> {
    fn read_if<V: Visitor<'de>>(
        self,
        fits: bool,
        expected: Expected,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if !fits {
            return Err(Mistake::Expected(expected));
        }
        self.deserialize_any(visitor)
    }

    fn entries(self) -> impl Iterator<Item = (&'de str, Self)> {
        let entries = self.0.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), Self(value)))
    }
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => number.deserialize_any(visitor).map_err(de::Error::custom),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.iter().map(Self))),
            Value::Object(_) => visitor.visit_map(MapDeserializer::new(self.entries())),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.read_if(self.0.is_boolean(), Expected::Boolean, visitor)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let fits = self.0.as_u64().is_some_and(|n| u32::try_from(n).is_ok());
        self.read_if(fits, Expected::WholeNumber, visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.read_if(self.0.is_number(), Expected::Number, visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0 {
            Value::Array(_) | Value::Object(_) => Err(Mistake::Expected(Expected::Text)),
            scalar => visitor.visit_string(plain(scalar)),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.read_if(self.0.is_array(), Expected::List, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.read_if(self.0.is_object(), Expected::Map, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if !self.0.is_object() && !self.0.is_null() {
            return Err(Mistake::Expected(Expected::MapWithKeys(fields)));
        }

        // An unknown key stays even when it is empty, so that it is refused.
        let written = self
            .entries()
            .filter(|(key, value)| !value.0.is_null() || !fields.contains(key));
        visitor.visit_map(MapDeserializer::new(written))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Mistake> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Mistake {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    /// `Reader` checks every type that it is asked for. That leaves `lenient::text`, which asks for any.
    fn invalid_type(_found: Unexpected, _expected: &dyn de::Expected) -> Self {
        Self::Expected(Expected::Text)
    }

    fn unknown_variant(_variant: &str, known: &'static [&'static str]) -> Self {
        Self::Expected(Expected::OneOf(known))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey {
            key: key.to_owned(),
            known,
        }
    }
}
