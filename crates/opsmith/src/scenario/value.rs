//! The values of a script's state, and what a scenario expects of them.

use std::fmt;

use opsmith_base::Span;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::span_of;

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    Text(String),
}

impl Value {
    pub fn number(number: impl Into<f64>) -> Self {
        Self::Number(number.into())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// A text counts only if all of it is a number, so an unset variable is not 0.
    fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok(),
        }
    }

    pub fn as_integer(&self) -> Option<i32> {
        self.as_text().parse().ok()
    }

    pub fn as_text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    fn equals(&self, found: &Self) -> bool {
        match self {
            Self::Number(number) => found.as_number() == Some(*number),
            Self::Text(text) => found.as_text() == *text,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "{text:?}"),
        }
    }
}

pub enum Expectation {
    Is(Value),
    Not(Value),
    Min(f64),
    Max(f64),
}

impl Expectation {
    /// Splits keys such as `guard.x.min` into a name and what is expected of it.
    pub fn of(keys: &[String], value: Value) -> Result<(String, Self), String> {
        let bound = || value.as_number().ok_or_else(|| format!("the bound {value} is no number"));
        let (name, expectation) = match keys {
            [name @ .., last] if !name.is_empty() => match last.as_str() {
                "min" => (name, Self::Min(bound()?)),
                "max" => (name, Self::Max(bound()?)),
                "not" => (name, Self::Not(value)),
                _ => (keys, Self::Is(value)),
            },
            _ => (keys, Self::Is(value)),
        };
        Ok((name.join("."), expectation))
    }

    pub fn is_met_by(&self, found: &Value) -> bool {
        match self {
            Self::Is(value) => value.equals(found),
            Self::Not(value) => !value.equals(found),
            Self::Min(least) => found.as_number().is_some_and(|number| number >= *least),
            Self::Max(most) => found.as_number().is_some_and(|number| number <= *most),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Is(value) => write!(out, "{value}"),
            Self::Not(value) => write!(out, "anything but {value}"),
            Self::Min(least) => write!(out, "at least {least}"),
            Self::Max(most) => write!(out, "at most {most}"),
        }
    }
}

/// A TOML value whose keys keep their places. TOML makes nested tables of a dotted name.
pub enum Tree {
    Value(Value),
    Table(Vec<(Spanned<String>, Tree)>),
}

/// A value in a [`Tree`], with the keys that lead to it and the place of the last.
pub struct Leaf {
    pub path: Vec<String>,
    pub span: Span,
    pub value: Value,
}

impl Tree {
    pub fn leaves(self) -> Result<Vec<Leaf>, String> {
        let entries = match self {
            Self::Table(entries) if !entries.is_empty() => entries,
            _ => return Err("`set` and `expect` take a table of names and values".into()),
        };
        let mut leaves = Vec::new();
        for (key, tree) in entries {
            let inner = match tree {
                Self::Value(value) => vec![Leaf { path: Vec::new(), span: span_of(&key), value }],
                table => table.leaves()?,
            };
            for mut leaf in inner {
                leaf.path.insert(0, key.get_ref().clone());
                leaves.push(leaf);
            }
        }
        Ok(leaves)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a number, a text, a boolean or a table")
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Tree, E> {
        Ok(Tree::Value(Value::number(truth)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Tree, E> {
        Ok(Tree::Value(Value::Number(number as f64)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Tree, E> {
        Ok(Tree::Value(Value::Number(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Tree, E> {
        Ok(Tree::Value(Value::text(text)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Tree, A::Error> {
        let entries = std::iter::from_fn(|| table.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Tree::Table)
    }
}
