//! The syntax tree of lenient JSON, from which the editor patches a text without disturbing the rest of it.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;

use super::Diagnostic;
use super::source::{number_of, syntax_of, without_digit_separators};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SyntaxKind {
    Object,
    /// Its children are its key and its value.
    Property,
    Array,
    Scalar,
}

/// Its place is in UTF-16 units, which is how JavaScript counts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SyntaxNode {
    pub kind: SyntaxKind,
    pub offset: usize,
    pub length: usize,
    pub children: Vec<SyntaxNode>,
    /// Of a scalar. A number that plain JSON could not spell so, such as 0x40_0000, is its text here.
    pub value: Value,
    /// What such a number amounts to.
    pub number: Value,
}

pub fn syntax_tree(text: &str) -> Result<SyntaxNode, Diagnostic> {
    let plain = without_digit_separators(text);
    Ok(Converter { text, bytes: 0, units: 0 }.node(&syntax_of(&plain)?))
}

/// It passes over the text once, and has come this far.
struct Converter<'a> {
    text: &'a str,
    bytes: usize,
    units: usize,
}

impl Converter<'_> {
    fn advance(&mut self, to: usize) -> usize {
        self.units += self.text.get(self.bytes..to).map_or(0, |passed| passed.encode_utf16().count());
        self.bytes = self.bytes.max(to);
        self.units
    }

    fn span(
        &mut self,
        kind: SyntaxKind,
        place: &impl Ranged,
        children: impl FnOnce(&mut Self) -> Vec<SyntaxNode>,
    ) -> SyntaxNode {
        let (offset, children) = (self.advance(place.start()), children(self));
        let length = self.advance(place.end()) - offset;
        SyntaxNode { kind, offset, length, children, value: Value::Null, number: Value::Null }
    }

    fn scalar(&mut self, place: &impl Ranged, value: impl Into<Value>) -> SyntaxNode {
        SyntaxNode { value: value.into(), ..self.span(SyntaxKind::Scalar, place, |_| Vec::new()) }
    }

    fn node(&mut self, node: &ast::Value) -> SyntaxNode {
        match node {
            ast::Value::NullKeyword(_) => self.scalar(node, Value::Null),
            ast::Value::BooleanLit(literal) => self.scalar(node, literal.value),
            ast::Value::StringLit(literal) => self.scalar(node, literal.value.as_ref()),
            ast::Value::NumberLit(literal) => self.number(literal),
            ast::Value::Array(array) => self.span(SyntaxKind::Array, node, |this| {
                array.elements.iter().map(|item| this.node(item)).collect()
            }),
            ast::Value::Object(object) => self.span(SyntaxKind::Object, node, |this| {
                object.properties.iter().map(|one| this.property(one)).collect()
            }),
        }
    }

    fn property(&mut self, property: &ast::ObjectProp) -> SyntaxNode {
        self.span(SyntaxKind::Property, property, |this| {
            vec![this.scalar(&property.name, property.name.as_str()), this.node(&property.value)]
        })
    }

    fn number(&mut self, literal: &ast::NumberLit) -> SyntaxNode {
        // The parser saw it without its separators, and so took it for shorter than it is.
        let rest = self.text.get(literal.start()..).unwrap_or_default();
        let spelled = &rest[..rest
            .find(|letter: char| !letter.is_ascii_alphanumeric() && !"_.+-".contains(letter))
            .unwrap_or(rest.len())];
        let offset = self.advance(literal.start());
        let length = self.advance(literal.start() + spelled.len()) - offset;
        let value = serde_json::from_str(spelled).unwrap_or_else(|_| spelled.into());
        let number = number_of(literal.value).unwrap_or_default();
        SyntaxNode { kind: SyntaxKind::Scalar, offset, length, children: Vec::new(), value, number }
    }
}
