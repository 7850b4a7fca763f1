"""Tiny random models, with tokenizers in each family's real format, and a plain way to run them."""

import io
import json

import sentencepiece
import tokenizers
import torch
import transformers as tf

from anchorlens.datasets.starter import starter_usages

FAMILIES = ("bert", "roberta", "xlnet", "xlm-roberta", "distilbert", "gpt2")
NEWER_FAMILIES = ("modernbert", "llama", "t5", "opt", "gemma3")
CAUSAL = ("gpt2", "llama", "opt", "gemma3")
WIDTH, LAYERS, WINDOW = 16, 4, 64


def sentences():
    return [labelled.usage.text for labelled in starter_usages()]


def _write_vocabulary(family, folder):
    if family in ("bert", "distilbert"):
        trained = tokenizers.BertWordPieceTokenizer(lowercase=False)
        # The trainer numbers these pieces in a new order each time, and breaks ties by number. Naming them fixes it.
        letters = sorted({letter for letter in "".join(sentences()) if letter.isalnum()})
        first = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *(f"##{letter}" for letter in letters)]
        trained.train_from_iterator(sentences(), vocab_size=600, special_tokens=first, show_progress=False)
        trained.save_model(str(folder))
        (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    elif family in ("roberta", "gpt2"):
        specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"] if family == "roberta" else ["<|endoftext|>"]
        trained = tokenizers.ByteLevelBPETokenizer()
        trained.train_from_iterator(sentences(), vocab_size=700, special_tokens=specials, show_progress=False)
        trained.save_model(str(folder))
    else:
        xlnet = family == "xlnet"
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*sentences(), "< / > [ ]"]),
            model_writer=model,
            vocab_size=500,
            character_coverage=1.0,
            control_symbols=["<cls>", "<sep>", "<pad>", "<mask>", "<eod>"] if xlnet else [],
            user_defined_symbols=["<eop>"] if xlnet else [],
            minloglevel=2,
        )
        (folder / ("spiece.model" if xlnet else "sentencepiece.bpe.model")).write_bytes(model.getvalue())


def make_model(family, folder, seed=0):
    folder.mkdir(exist_ok=True)
    _write_vocabulary(family, folder)
    shape = {
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "initializer_range": 0.3,
    }
    bert = {"intermediate_size": 32, "max_position_embeddings": WINDOW}
    roberta = bert | {"max_position_embeddings": WINDOW + 2}
    extra = {
        "bert": bert,
        "roberta": roberta,
        "xlm-roberta": roberta,
        "distilbert": {"hidden_dim": 32, "max_position_embeddings": WINDOW},
        "gpt2": {"n_positions": WINDOW, "bos_token_id": 0, "eos_token_id": 0},
        "xlnet": {"d_model": WIDTH, "n_head": 2, "d_head": WIDTH // 2, "d_inner": 32},
    }[family]
    config = tf.AutoConfig.for_model(family, vocab_size=720, **shape, **extra)
    config.save_pretrained(folder)
    tf.AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(seed)
    model = tf.AutoModel.from_config(config)
    for norm in (module for module in model.modules() if isinstance(module, torch.nn.LayerNorm)):
        torch.nn.init.normal_(norm.weight, 1, 0.2)  # as after training; left at 1, all vectors lie in one plane
        torch.nn.init.normal_(norm.bias, 0, 0.2)
    model.save_pretrained(folder)
    return folder


def make_newer_model(family, folder, tokenizer_folder):
    """OPT projects its last layer to another width, Gemma 3 nests its sizes, and this T5 has no decoder."""
    shape = {"vocab_size": 720, "hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 2}
    shape |= {"intermediate_size": 32, "max_position_embeddings": WINDOW, "initializer_range": 0.3}
    shape |= {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 0}
    torch.manual_seed(0)
    if family == "t5":
        config = tf.T5Config(vocab_size=720, d_model=WIDTH, d_kv=8, d_ff=32, num_layers=LAYERS, num_heads=2)
        model = tf.T5EncoderModel(config)
    elif family == "gemma3":
        vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
        text = shape | {"num_key_value_heads": 1, "head_dim": 8}
        model = tf.Gemma3Model(tf.Gemma3Config(text_config=text, vision_config=vision))
    else:
        extra = {
            "modernbert": {"local_attention": 4, "cls_token_id": 0, "sep_token_id": 2},
            "llama": {},
            "opt": {"ffn_dim": 32, "word_embed_proj_dim": 8, "init_std": 0.3},
        }
        model = tf.AutoModel.from_config(tf.AutoConfig.for_model(family, **shape, **extra[family]))
    model.save_pretrained(folder)
    tf.AutoTokenizer.from_pretrained(tokenizer_folder).save_pretrained(folder)
    return folder


class Plain:
    """One sentence at a time through transformers, sharing no code with the library."""

    def __init__(self, name):
        self.tokenizer = tf.AutoTokenizer.from_pretrained(name)
        self.model = tf.AutoModel.from_pretrained(name, dtype=torch.float32).eval()
        self.is_causal = self.model.config.model_type in CAUSAL
        if self.model.config.model_type == "t5":
            self.model = self.model.encoder

    def vector(self, text, start, end, layers):
        inputs = self.tokenizer(text, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping")[0].tolist()
        names = self.tokenizer.convert_ids_to_tokens(inputs["input_ids"][0])
        inside = [i for i, (a, b) in enumerate(offsets) if a < end and b > start and b > a and names[i] not in "▁Ġ"]
        if self.is_causal and inside[0] == 0:  # the first position is never used
            inputs = {"input_ids": torch.tensor([[self.tokenizer.eos_token_id, *inputs["input_ids"][0]]])}
            inside = [i + 1 for i in inside]
        with torch.no_grad():
            states = self.model(**inputs, output_hidden_states=True).hidden_states
        return torch.stack([states[layer][0, inside] for layer in layers]).mean((0, 1)).numpy()
