//! Loads Moonshine's graphs in the form that rten runs best. The files on disk stay as they were published.

use std::path::Path;

use anyhow::{Context as _, Result};
use rten::ModelOptions;
use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, GraphProto, ModelProto, NodeProto, TensorProto};

/// `prepack` trades a second copy of the weights for speed on long inputs.
pub fn load(path: &Path, prepack: bool) -> Result<rten::Model> {
    let mut model = ModelProto::parse_file(std::fs::File::open(path)?)?;
    let graph = model.graph.as_mut().context("it holds no graph")?;
    graph.initializer.iter_mut().for_each(make_signed);
    let attributes = graph.node.iter_mut().flat_map(|node| &mut node.attribute);
    for branch in attributes.filter_map(|attribute| attribute.g.as_mut()) {
        narrow_last_layer(branch).context("the decoder's last layer is not as expected")?;
    }
    let bytes = model.write_buf()?;
    drop(model);
    Ok(ModelOptions::with_all_ops().prepack_weights(prepack).load(bytes)?)
}

/// rten multiplies signed weights, and would otherwise shift the unsigned ones again at every step.
/// Weights and their zero points move together, so no result changes.
fn make_signed(tensor: &mut TensorProto) {
    if tensor.data_type == Some(DataType::UINT8) {
        tensor.data_type = Some(DataType::INT8);
        tensor.int32_data.iter_mut().for_each(|value| *value -= 128);
        if let Some(bytes) = &mut tensor.raw_data {
            const SIGNS: u128 = u128::from_ne_bytes([0x80; 16]);
            let (blocks, rest) = bytes.get_mut().as_chunks_mut();
            blocks
                .iter_mut()
                .for_each(|block| *block = (u128::from_ne_bytes(*block) ^ SIGNS).to_ne_bytes());
            rest.iter_mut().for_each(|byte| *byte ^= 0x80);
        }
    }
}

/// Each of the decoder's two branches widens its last layer to floats, which takes 109 MB in all.
/// This makes it multiply the 8-bit weights directly, as every other layer does.
fn narrow_last_layer(branch: &mut GraphProto) -> Option<()> {
    let mut take_maker_of = |value: &str| {
        let at = branch.node.iter().position(|node| node.output == [value])?;
        Some(branch.node.remove(at).input)
    };
    let [hidden, wide_weights] = take_maker_of("logits")?.try_into().ok()?;
    let [weights, scale, zero] = take_maker_of(&wide_weights)?.try_into().ok()?;
    let to_float = AttributeProto {
        name: Some("to".to_owned()),
        i: Some(DataType::FLOAT.0.into()),
        r#type: Some(AttributeType::INT),
        ..AttributeProto::default()
    };
    branch.node.extend([
        node(
            "DynamicQuantizeLinear",
            &[&hidden],
            &["last.bytes", "last.scale", "last.zero"],
        ),
        node(
            "MatMulInteger",
            &["last.bytes", &weights, "last.zero", &zero],
            &["last.sums"],
        ),
        NodeProto {
            attribute: vec![to_float],
            ..node("Cast", &["last.sums"], &["last.floats"])
        },
        node("Mul", &["last.scale", &scale], &["last.scales"]),
        node("Mul", &["last.floats", "last.scales"], &["logits"]),
    ]);
    Some(())
}

fn node(operator: &str, inputs: &[&str], outputs: &[&str]) -> NodeProto {
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    NodeProto {
        op_type: Some(operator.to_owned()),
        input: owned(inputs),
        output: owned(outputs),
        ..NodeProto::default()
    }
}
