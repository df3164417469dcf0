"""Downloads SmolVLM or SmolLM2 and writes it as 8-bit GGUF files for Ollama.

Usage: to_gguf.py REPOSITORY STEM. Writes STEM.gguf and, for a vision model, STEM-mmproj.gguf.
"""

import json
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Settings = dict[str, Any]
Tensor = tuple[str, NDArray[np.float32]]


def settings(path: Path) -> Settings:
    return dict(json.loads(path.read_text()))


def tensors(folder: Path, of_vision: bool) -> Iterator[Tensor]:
    """Read by hand, because NumPy has no bfloat16."""
    raw = np.memmap(folder / "model.safetensors", np.uint8, "r")
    start = 8 + struct.unpack("<Q", raw[:8].tobytes())[0]
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if name == "__metadata__" or ("vision_model" in name or "connector" in name) != of_vision:
            continue
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, not BF16")
        first, last = entry["data_offsets"]
        bits = raw[start + first : start + last].view(np.uint16).astype(np.uint32) << 16
        yield name, np.asarray(bits).view(np.float32).reshape(entry["shape"])


def language_tensors(folder: Path, model: Settings) -> Iterator[Tensor]:
    """GGUF wants the rows of queries and keys interleaved for its rotary embedding."""
    heads_of = {"q_proj": model["num_attention_heads"], "k_proj": model["num_key_value_heads"]}
    for name, values in tensors(folder, of_vision=False):
        if heads := heads_of.get(name.split(".")[-2]):
            values = values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        yield name.replace("text_model.", ""), values


def finish(writer: gguf.GGUFWriter, names: gguf.TensorNameMap, items: Iterable[Tensor]) -> None:
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, values in items:
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias")) or sys.exit(f"unknown tensor {name}")
        if values.ndim == 2 and "position" not in name:
            writer.add_tensor(renamed, gguf.quantize(values, eight_bits), raw_dtype=eight_bits)
        else:
            writer.add_tensor(renamed, values)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, count: int) -> None:
    tokenizer, options = settings(folder / "tokenizer.json"), settings(folder / "tokenizer_config.json")
    by_id = {at: (text, gguf.TokenType.NORMAL) for text, at in tokenizer["model"]["vocab"].items()}
    by_id |= {added["id"]: (added["content"], gguf.TokenType.CONTROL) for added in tokenizer["added_tokens"]}
    tokens = [by_id[at][0] for at in range(count)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([by_id[at][1] for at in range(count)])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(tokens.index(options["bos_token"]))
    writer.add_eos_token_id(tokens.index(options["eos_token"]))
    writer.add_add_bos_token(False)
    writer.add_chat_template(options["chat_template"])


def write_language(folder: Path, model: Settings, path: str) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(folder.name)
    writer.add_block_count(model["num_hidden_layers"])
    writer.add_context_length(model["max_position_embeddings"])
    writer.add_embedding_length(model["hidden_size"])
    writer.add_feed_forward_length(model["intermediate_size"])
    writer.add_head_count(model["num_attention_heads"])
    writer.add_head_count_kv(model["num_key_value_heads"])
    writer.add_rope_freq_base(model["rope_theta"])
    writer.add_layer_norm_rms_eps(model["rms_norm_eps"])
    writer.add_rope_dimension_count(model["hidden_size"] // model["num_attention_heads"])
    writer.add_vocab_size(model["vocab_size"])
    add_tokenizer(writer, folder, model["vocab_size"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model["num_hidden_layers"])
    finish(writer, names, language_tensors(folder, model))


def write_projector(folder: Path, whole: Settings, path: str) -> None:
    model, pixels = whole["vision_config"], settings(folder / "preprocessor_config.json")
    layers = model.get("num_hidden_layers", 12)
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_image_size(model["image_size"])
    writer.add_vision_patch_size(model["patch_size"])
    writer.add_vision_embedding_length(model["hidden_size"])
    writer.add_vision_feed_forward_length(model.get("intermediate_size", 3072))
    writer.add_vision_block_count(layers)
    writer.add_vision_head_count(model["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(model.get("layer_norm_eps", 1e-6))
    writer.add_vision_image_mean(pixels["image_mean"])
    writer.add_vision_image_std(pixels["image_std"])
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_use_gelu(True)
    # One 512-pixel tile a picture. The model card's 2048 makes many, and is far slower.
    writer.add_vision_preproc_image_size(0)
    finish(writer, gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, layers), tensors(folder, of_vision=True))


def main(repository: str, stem: str) -> None:
    wanted = ["*.json", "model.safetensors"]
    folder = Path(snapshot_download(repository, local_dir=f"{stem}-download", allow_patterns=wanted))
    whole = settings(folder / "config.json")
    write_language(folder, whole.get("text_config", whole), f"{stem}.gguf")
    if "vision_config" in whole:
        write_projector(folder, whole, f"{stem}-mmproj.gguf")


if __name__ == "__main__":
    main(*sys.argv[1:])
