//! What Lua's tokens say by themselves.

use full_moon::LuaVersion;
use full_moon::tokenizer::{
    Lexer, LexerResult, StringLiteralQuoteType, Symbol, TokenReference, TokenType,
};
use shadewright_source::Error;

use crate::reader::host::Host;
use crate::reader::nesting::Nesting;
use crate::reader::text::Text;

pub(super) fn nesting(host: &Host, text: &str) -> Result<Nesting, Error> {
    use Symbol::*;
    let (mut lexer, mut nesting) = (Lexer::new_lazy(text, LuaVersion::new()), Nesting::default());
    while let Some(result) = lexer.process_next() {
        let (LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = result else {
            continue;
        };
        let TokenType::Symbol { symbol } = token.token_type() else {
            continue;
        };
        match symbol {
            LeftParen | LeftBracket | LeftBrace | Function | Do | If | Repeat => nesting.open(),
            RightParen | RightBracket | RightBrace | End | Until => nesting.close(),
            Comma | Semicolon | Equal | Local | Then | ElseIf | Else => nesting.separate(),
            Dot | Colon | True | False | Nil => {}
            _ => nesting.operator(),
        }
        nesting.check(host, token.start_position().bytes())?;
    }
    Ok(nesting)
}

pub(super) fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

/// A string's value.
pub(super) fn string(host: &Host, token: &TokenReference) -> Option<Text> {
    let TokenType::StringLiteral {
        literal,
        multi_line_depth,
        quote_type,
    } = token.token_type()
    else {
        return None;
    };
    let is_long = *quote_type == StringLiteralQuoteType::Brackets;
    let start =
        token.token().start_position().bytes() + if is_long { multi_line_depth + 2 } else { 1 };
    let inside = start..start + literal.len();
    host.file.text().get(inside.clone())?;
    let unescaped = (!is_long && literal.contains('\\')).then(|| unescape(literal));
    Some(Text::spelled(host, inside, unescaped))
}

fn unescape(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some((plain, after)) = rest.split_once('\\') {
        text += plain;
        let mut letters = after.chars();
        let first = letters.next();
        let number = |digits: &'_ str, radix: u32, most: usize| {
            let length = digits
                .chars()
                .take(most)
                .take_while(|it| it.is_digit(radix))
                .count();
            let code = u32::from_str_radix(&digits[..length], radix).ok();
            (
                code.and_then(char::from_u32),
                after.len() - digits.len() + length,
            )
        };
        let (letter, length) = match first {
            Some('n' | '\n') => (Some('\n'), 1),
            Some('\r') => (Some('\n'), 2),
            Some('r') => (Some('\r'), 1),
            Some('t' | 'v' | 'f' | 'a' | 'b') => (Some(' '), 1),
            Some('z') => (None, after.len() - letters.as_str().trim_start().len()),
            Some('x') => number(letters.as_str(), 16, 2),
            Some('0'..='9') => number(after, 10, 3),
            other => (other, other.map_or(0, char::len_utf8)),
        };
        text.extend(letter);
        rest = after.get(length..).unwrap_or_default();
    }
    text + rest
}
