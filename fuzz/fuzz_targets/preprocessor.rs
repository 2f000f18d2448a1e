//! Each byte is a directive, or a piece of one.

#![no_main]

const PIECES: &str = "\n#define A|\n#define B |\n#define F(a)|\n#define G(a, b)|\n#define |\n#undef |\n#if |\n#ifdef |\n#ifndef |\
    \n#elif |\n#else\n|\n#endif\n|\n#line |\n#include <engine>\n|\n#include \"self\"\n|\n#pragma once\n|\n#version |\n#extension |\n#|\
    \n|\r\n|\\\n| |A |B |F|G|a |b |Texel|defined |__LINE__ |__FILE__ |es|all|enable|(|(|)|)|,|:|##|#|+|-|*|/|%|<<|>>|<|==|&&|!|~|?|\
    0|1|300 |2147483647|0x|.|u|/*|*/|//|\"|é|\u{a0}|float |;|{|}|void main() {}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let text: String = bytes
        .iter()
        .map(|&byte| pieces[usize::from(byte) % pieces.len()])
        .collect();
    shadewright_fuzz::exercise(bytes.len(), &text);
});
