//! The site's own pictures, which an export names and does not hold.

/// Each built-in picture, with how the names of the files that it stands for begin: today's, and
/// those from before 2017.
#[rustfmt::skip]
const STAND_INS: &[(&str, &str)] = &[
    ("rgba-noise", "f735bee5 tex16."),
    ("rgba-noise-small", "3083c722 tex11."),
    ("grey-noise", "0c7bf5fe tex12."),
    ("grey-noise-small", "0a405623 tex10."),
    ("rgba-noise-3d", "aea6b99d"),
    ("grey-noise-3d", "27012b4e"),
    ("blue-noise", "cb49c003"),
    ("bayer", "85a6d686 tex15."),
    ("font", "08b42b43"),
    ("picture", "8de3a392 tex04."),
    ("sprite", "cbcbb5a6 tex14."),
    ("stone", "52d2a8f5 bd646477 8979352a fb918796 cd4c518b 92d7758c 79520a3d 3871e838 ad56fba9 10eb4fe0 \
        95b90082 e6e5631c 1f7dca9c tex0 tex17. tex18. tex19. tex20."),
];

/// The built-in picture for the file at a path or an address.
pub(super) fn stand_in(path: &str) -> Option<&'static str> {
    let name = path.rsplit('/').next()?;
    let stands_for = |starts: &str| starts.split_whitespace().any(|it| name.starts_with(it));
    STAND_INS.iter().find(|it| stands_for(it.1)).map(|it| it.0)
}
