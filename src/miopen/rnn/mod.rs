//! Recurrent networks.

mod data;
mod layout;
mod network;
mod options;

pub use data::{RnnIn, RnnOut, Sequences};
pub use options::{Cell, RnnOptions};

use super::dropout::Generators;
use super::{Dropout, Float, Miopen};
use crate::library::{Kind, operand::Span};
use crate::sys::miopen::miopenRNNDescriptor_t;
use crate::{Buffer, Result, Slice, SliceMut};
use network::{Network, Part};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

/// A recurrent network, without its weights. Its passes cannot be captured.
///
/// The weights are one slice, whose parts [`matrix`](Self::matrix) and [`bias`](Self::bias) locate.
/// A state is `[layers × directions, batch, hidden]`; an LSTM's is the hidden state followed by the
/// cell state.
#[doc(alias = "miopenRNNDescriptor_t")]
#[doc(
    alias = "miopenCreateRNNDescriptor",
    alias = "miopenDestroyRNNDescriptor",
    alias = "miopenGetRNNParamsDescriptor",
    alias = "miopenGetRNNWorkspaceSize",
    alias = "miopenGetRNNTempSpaceSizes"
)]
pub struct Rnn<T> {
    network: Network,
    element: PhantomData<fn(T) -> T>,
}

/// What [`Rnn::backward`] needs from the forward pass.
#[derive(Debug)]
#[doc(alias = "miopenGetRNNTrainingReserveSize")]
pub struct RnnTrace {
    options: RnnOptions,
    kind: Kind,
    sequences: Sequences,
    generators: Option<Generators>,
    reserve: Buffer<u8>,
}

impl<T: Float> Rnn<T> {
    /// Makes a network that runs on `miopen`. Wraps `miopenSetRNNDescriptor`.
    #[doc(alias = "miopenSetRNNDescriptor", alias = "miopenSetRNNDescriptor_V2")]
    pub fn new(miopen: &Miopen, options: &RnnOptions) -> Result<Self> {
        let network = Network::new(miopen, options, T::TYPE)?;
        let element = PhantomData;
        Ok(Self { network, element })
    }

    /// The `miopenRNNDescriptor_t`, which has no dropout.
    pub fn as_raw(&self) -> miopenRNNDescriptor_t {
        self.network.plain.as_raw()
    }

    /// The number of weights, with the biases. Wraps `miopenGetRNNParamsSize`.
    #[doc(alias = "miopenGetRNNParamsSize")]
    pub fn weights_len(&self) -> usize {
        self.network.weights_len
    }

    /// The number of elements in each vector of the output.
    pub fn output_size(&self) -> usize {
        self.network.options.outputs()
    }

    /// The number of elements in the state of `sequences`.
    #[doc(alias = "miopenGetRNNHiddenTensorSize")]
    pub fn state_len(&self, sequences: &Sequences) -> usize {
        self.network.state_len(sequences)
    }

    /// Where a matrix lies among the weights. It is row-major, with a row for each hidden element.
    /// Wraps `miopenGetRNNLayerParamOffset`.
    ///
    /// `index` counts the input's matrix for each of the [`Cell`]'s gates, and then the hidden
    /// state's. In a bidirectional network `layer` counts both directions, the forward one first.
    #[doc(
        alias = "miopenGetRNNLayerParamOffset",
        alias = "miopenGetRNNLayerParam"
    )]
    #[doc(alias = "miopenSetRNNLayerParam", alias = "miopenGetRNNLayerParamSize")]
    pub fn matrix(&self, layer: usize, index: usize) -> Result<Range<usize>> {
        self.network.locate(Part::Matrix, layer, index)
    }

    /// Where the bias of a [`matrix`](Self::matrix) lies. Wraps `miopenGetRNNLayerBiasOffset`.
    #[doc(alias = "miopenGetRNNLayerBiasOffset", alias = "miopenGetRNNLayerBias")]
    #[doc(alias = "miopenSetRNNLayerBias", alias = "miopenGetRNNLayerBiasSize")]
    pub fn bias(&self, layer: usize, index: usize) -> Result<Range<usize>> {
        self.network.locate(Part::Bias, layer, index)
    }

    /// Runs the network over `x` from its first state, into `y` and its last state. Wraps
    /// `miopenRNNForwardInference`, or for padded sequences `miopenRNNForward`.
    #[doc(alias = "miopenRNNForwardInference", alias = "miopenRNNForward")]
    pub fn forward<'a>(
        &self,
        sequences: &Sequences,
        x: impl Into<RnnIn<'a, T>>,
        w: impl Into<Slice<'a, T>>,
        y: impl Into<RnnOut<'a, T>>,
    ) -> Result<()> {
        let (x, w, y) = (x.into().0, Span::read(w), y.into().0);
        self.network
            .forward(sequences, false, None, x, w, y)
            .map(drop)
    }

    /// Like [`forward`](Self::forward), and keeps what the backward pass needs. `dropout` applies
    /// between layers. Wraps `miopenRNNForwardTraining`, or `miopenRNNForward`.
    #[doc(alias = "miopenRNNForwardTraining")]
    pub fn forward_training<'a>(
        &self,
        sequences: &Sequences,
        dropout: Option<Dropout>,
        x: impl Into<RnnIn<'a, T>>,
        w: impl Into<Slice<'a, T>>,
        y: impl Into<RnnOut<'a, T>>,
    ) -> Result<RnnTrace> {
        let (x, w, y) = (x.into().0, Span::read(w), y.into().0);
        self.network.forward(sequences, true, dropout, x, w, y)
    }

    /// The gradients of [`forward_training`](Self::forward_training), whose `x`, `w` and `y` it
    /// takes again. The state of `dy` is the gradient for the last state, and that of `dx` for the
    /// first. Wraps `miopenRNNBackwardData` and `miopenRNNBackwardWeights`, or for padded sequences
    /// `miopenRNNBackwardSeqData` and `miopenRNNBackwardWeightsSeqTensor`.
    #[doc(alias = "miopenRNNBackwardData", alias = "miopenRNNBackwardWeights")]
    #[doc(alias = "miopenRNNBackwardSeqData")]
    #[doc(alias = "miopenRNNBackwardWeightsSeqTensor")]
    #[expect(clippy::too_many_arguments, reason = "what the gradients depend on")]
    pub fn backward<'a>(
        &self,
        trace: RnnTrace,
        x: impl Into<RnnIn<'a, T>>,
        w: impl Into<Slice<'a, T>>,
        y: impl Into<Slice<'a, T>>,
        dy: impl Into<RnnIn<'a, T>>,
        dx: impl Into<RnnOut<'a, T>>,
        dw: impl Into<SliceMut<'a, T>>,
    ) -> Result<()> {
        let sides = [
            x.into().0,
            RnnIn::from(y.into()).0,
            dy.into().0,
            dx.into().0,
        ];
        (self.network).backward(trace, sides, Span::read(w), Span::write(dw))
    }
}

impl<T> fmt::Debug for Rnn<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rnn({:?})", self.network.options)
    }
}
