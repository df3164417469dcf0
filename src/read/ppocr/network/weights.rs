//! The numbers in an ONNX file, in the order in which its layers use them.

use std::collections::{HashMap, VecDeque};

use rten_onnx::onnx::{DataType, ModelProto, TensorProto};

pub struct Tensor {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

pub struct Weights {
    tensors: VecDeque<Tensor>,
    /// The recogniser's characters, one a line.
    pub alphabet: Option<String>,
}

impl Weights {
    pub fn read(file: &[u8]) -> Option<Self> {
        let model = ModelProto::parse_buf(file).ok()?;
        let graph = model.graph?;
        // Single numbers, such as the 0.5 in an activation, belong to the network's shape.
        let is_learnt = |tensor: &TensorProto| {
            tensor.data_type == Some(DataType::FLOAT)
                && (tensor.dims.len() == 4 || tensor.dims.iter().product::<i64>() > 1)
        };
        let mut named: HashMap<String, TensorProto> =
            graph.initializer.into_iter().filter(is_learnt).filter_map(|t| Some((t.name.clone()?, t))).collect();
        let layers = graph.node.iter().filter(|node| node.op_type.as_deref() != Some("Resize"));
        let tensors = layers.flat_map(|node| &node.input).filter_map(|name| named.remove(name)).map(unpacked).collect();
        let listed = model.metadata_props.into_iter().find(|entry| entry.key.as_deref() == Some("character"));
        Some(Self { tensors, alphabet: listed.and_then(|entry| entry.value) })
    }

    pub fn take(&mut self) -> Option<Tensor> {
        self.tensors.pop_front()
    }

    /// The next tensor if it is a convolution's bias, which is shaped 1 x channels x 1 x 1.
    pub fn take_bias(&mut self, channels: usize) -> Vec<f32> {
        let bias = self.tensors.pop_front_if(|next| next.shape == [1, channels, 1, 1]);
        bias.map_or_else(|| vec![0.0; channels], |bias| bias.values)
    }

    /// Whether a network has used every tensor, as it must if it was read rightly.
    pub fn is_used_up(&self) -> bool {
        self.tensors.is_empty()
    }
}

fn unpacked(tensor: TensorProto) -> Tensor {
    let values = match tensor.raw_data {
        Some(bytes) => bytes.into_inner().as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect(),
        None => tensor.float_data,
    };
    Tensor { shape: tensor.dims.iter().map(|&length| length as usize).collect(), values }
}
