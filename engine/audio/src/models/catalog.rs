//! Every model that Sayso can fetch, pinned to a revision and to the checksum of each file.

use super::{Model, ModelFile};

const fn file(path: &'static str, size: u64, sha256: &'static str) -> ModelFile {
    ModelFile { path, size, sha256 }
}

const MOONSHINE_ENCODER: &str = "onnx/encoder_model_quantized.onnx";
const MOONSHINE_DECODER: &str = "onnx/decoder_model_merged_quantized.onnx";
const MOONSHINE_TOKENIZER: ModelFile = file(
    "tokenizer.json",
    3_761_754,
    "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
);

pub const MOONSHINE_BASE: Model = Model {
    name: "moonshine-base",
    about: "speech recognition",
    repository: "onnx-community/moonshine-base-ONNX",
    revision: "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
    files: &[
        file(
            MOONSHINE_ENCODER,
            20_513_063,
            "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
        ),
        file(
            MOONSHINE_DECODER,
            42_498_870,
            "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
        ),
        MOONSHINE_TOKENIZER,
    ],
};

pub const MOONSHINE_TINY: Model = Model {
    name: "moonshine-tiny",
    about: "lighter speech recognition",
    repository: "onnx-community/moonshine-tiny-ONNX",
    revision: "a6da1241cd305dcd64eab1edbd615f2bb9aabb95",
    files: &[
        file(
            MOONSHINE_ENCODER,
            7_937_661,
            "c6fc4b7bc5af75c0591fd157a1f3829b533d18e9769a888fd95a62e470dd4f4a",
        ),
        file(
            MOONSHINE_DECODER,
            20_243_286,
            "eed87831c3a6103534aae7d47a5d485025c659a1323901513961c39fe8a1a367",
        ),
        MOONSHINE_TOKENIZER,
    ],
};

/// `files` is the network, then its settings.
const fn piper(name: &'static str, about: &'static str, files: &'static [ModelFile; 2]) -> Model {
    Model {
        name,
        about,
        repository: "rhasspy/piper-voices",
        revision: "787e2bde51f316fdd6727dbe37b765f37c766413",
        files,
    }
}

pub const PIPER_LJSPEECH: Model = piper(
    "piper-ljspeech",
    "voice: American, female",
    &[
        file(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
            63_531_379,
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        ),
        file(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
            4_972,
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
    ],
);

pub const PIPER_JOHN: Model = piper(
    "piper-john",
    "voice: American, male",
    &[
        file(
            "en/en_US/john/medium/en_US-john-medium.onnx",
            63_531_379,
            "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        ),
        file(
            "en/en_US/john/medium/en_US-john-medium.onnx.json",
            4_965,
            "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
        ),
    ],
);

pub const PIPER_CORI: Model = piper(
    "piper-cori",
    "voice: British, female, slower",
    &[
        file(
            "en/en_GB/cori/high/en_GB-cori-high.onnx",
            114_219_352,
            "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        ),
        file(
            "en/en_GB/cori/high/en_GB-cori-high.onnx.json",
            4_963,
            "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
        ),
    ],
);

pub const ALL: [Model; 5] = [MOONSHINE_BASE, MOONSHINE_TINY, PIPER_LJSPEECH, PIPER_JOHN, PIPER_CORI];

/// What the shipped pipelines use.
pub const DEFAULTS: [Model; 2] = [MOONSHINE_BASE, PIPER_LJSPEECH];
