"""Lists the node names and node types that Netron's gguf.js has code for.

A GGUF model has tensors but no edges, so gguf.js connects nodes by hard-coded names.
"""

from typing import NamedTuple


class Wiring(NamedTuple):
    connected: frozenset[str]
    """The node names, such as `attn_norm`, for which gguf.js draws connections to other nodes."""
    routed: frozenset[str]
    """The names, such as `attn_q`, that gguf.js looks for as it groups tensors into nodes."""
    attributes: dict[str, tuple[str, ...]]
    """Maps a node's `type` to the attributes that it shows if the entry lists none for it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These are the names in Netron 9.3.8's gguf.js. They are used if the metadata file's folder has no
# gguf.js to read them from.
TODAYS_WIRING = Wiring(
    connected=_words(
        "attention attn_norm attn_output attn_output_norm attn_post_norm attn_res_score "
        "attn_resid_scale attn_ve_gate channel_mix cross_attention cross_attn_norm "
        "decision.field_norm decision.hidden_norm decision.option_norm "
        "decision.option_summary_norm decision.proj_global decision.proj_memory "
        "decision.proj_option_context decision.proj_option_lexical "
        "decision.proj_option_question decision.proj_question decision.scales decision.scorer "
        "decision.scorer_out engram exp_probs_b exp_probs_b_vl ffn_down ffn_down_exps "
        "ffn_down_shexp ffn_effort_steer ffn_gate ffn_gate_exps ffn_gate_inp ffn_gate_shexp "
        "ffn_gate_up ffn_gate_up_exps ffn_latent_down ffn_latent_norm ffn_latent_up ffn_norm "
        "ffn_post_conv ffn_post_norm ffn_post_norm_1 ffn_post_norm_2 ffn_pre_conv "
        "ffn_pre_norm_2 ffn_res_score ffn_resid_scale ffn_up ffn_up_exps ffn_up_shexp hc_attn "
        "hc_ffn inp_gate layer_out_scale layer_output_norm loop_attn_ctrl loop_ffn_ctrl mudd "
        "nextn.eh_proj nextn.embed_tokens nextn.enorm nextn.hnorm nextn.shared_head_head "
        "nextn.shared_head_norm output per_layer_model_proj per_layer_proj_norm "
        "per_layer_token_embd ple post_norm proj ssm time_mix token_types value_embd"
    ),
    routed=_words(
        "attn_k attn_q attn_qkv attn_v output_norm position_embd rope_freqs token_embd "
        "token_embd_norm"
    ),
    attributes={
        "RMS_NORM": ("epsilon",),
        "LAYER_NORM": ("epsilon",),
        "MULTI_HEAD_ATTENTION": (
            "head_count",
            "head_count_kv",
            "key_length",
            "value_length",
            "sliding_window",
        ),
        "MULTI_LATENT_ATTENTION": (
            "head_count",
            "head_count_kv",
            "q_lora_rank",
            "kv_lora_rank",
            "key_length_mla",
            "value_length_mla",
        ),
        "CROSS_ATTENTION": ("head_count", "head_count_kv", "key_length", "value_length"),
        "ROPE_FREQS": (
            "dimension_count",
            "freq_base",
            "scaling_type",
            "scaling_factor",
            "original_context_length",
        ),
        "MAMBA": ("state_size", "conv_kernel", "inner_size", "time_step_rank"),
        "MAMBA2": ("state_size", "conv_kernel", "inner_size", "group_count"),
        "CONV_1D": ("l_cache",),
    },
)
