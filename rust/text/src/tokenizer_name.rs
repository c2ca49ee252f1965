//! The name under which a tokeniser is stored, such as `unicode-2 target:apostrophe-letter`.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Tokenizer;

const SIDES: [&str; 2] = ["source", "target"];

impl Display for Tokenizer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Whitespace => formatter.write_str("whitespace"),
            Self::Unicode1 => formatter.write_str("unicode-1"),
            Self::Unicode2(orthographies) => {
                formatter.write_str("unicode-2")?;
                for (side, mut orthography) in SIDES.into_iter().zip(orthographies) {
                    for (name, _) in orthography.settings().filter(|(_, is_set)| **is_set) {
                        write!(formatter, " {side}:{name}")?;
                    }
                }
                Ok(())
            }
        }
    }
}

impl FromStr for Tokenizer {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let parse = || {
            let mut parts = name.split(' ');
            let mut tokenizer = match parts.next()? {
                "whitespace" => Self::Whitespace,
                "unicode-1" => Self::Unicode1,
                "unicode-2" => Self::new(false),
                _ => return None,
            };
            for part in parts {
                let Self::Unicode2(orthographies) = &mut tokenizer else { return None };
                let (side, setting) = part.split_once(':')?;
                let orthography = &mut orthographies[SIDES.iter().position(|&known| known == side)?];
                *orthography.settings().find(|&(known, _)| known == setting)?.1 = true;
            }
            Some(tokenizer)
        };
        parse().ok_or_else(|| format!("the tokeniser '{name}' is not known to this release; upgrade ssmt"))
    }
}

impl Serialize for Tokenizer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Tokenizer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
