"""Loads the C library, and declares the part of include/nnvet that the package calls."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_long, c_size_t, c_uint, c_void_p
from ctypes import c_int32 as int32
from ctypes import c_int64 as int64
from ctypes import c_uint32 as nnvet_id
from ctypes import c_uint64 as uint64
from pathlib import Path
from typing import Any, TypeVar

_Item = TypeVar("_Item")

VALID = 0
INVALID = 1
UNPREDICTABLE = 3
SEVERITIES = ("error", "unpredictable", "warning", "note")
FORMAT_TEXT = 0
FORMAT_JSON = 2
NONE = 2**32 - 1
BASELINE_APPLY = 0
BASELINE_NONE = 1
BASELINE_UPDATE = 2
BASELINE_PRUNE = 3
ARITHMETIC_DECLARED = 0
ARITHMETIC_PRECISE = 1
ARITHMETIC_BOUNDS = 2
DYNAMIC = -1
BLOCK_SIZE = 32
PORT_INPUT = 0
PORT_OUTPUT = 1
PORT_VARIABLE = 2


class Excerpt(ctypes.Structure):
    _fields_ = (
        ("nodes", POINTER(nnvet_id)),
        ("node_count", c_size_t),
        ("from", POINTER(nnvet_id)),
        ("from_count", c_size_t),
        ("to", POINTER(nnvet_id)),
        ("to_count", c_size_t),
        ("strip_weights", c_bool),
    )


class Entry(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("skipped", c_char_p), ("foreign", c_bool))


class Port(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("role", c_int),
        ("element", c_char_p),
        ("array_type", c_char_p),
        ("rank", int32),
        ("shape", POINTER(int64)),
        ("size", c_size_t),
        ("position", int64),
        ("last_size", int64),
        ("scale_type", c_char_p),
    )


class Array(ctypes.Structure):
    _fields_ = (
        ("type", c_char_p),
        ("rank", int32),
        ("shape", POINTER(int64)),
        ("data", c_void_p),
        ("size", c_size_t),
    )


class Finding(ctypes.Structure):
    _fields_ = (
        ("rule", c_char_p),
        ("severity", c_int),
        *((name, c_char_p) for name in ("message", "consequence", "help", "op", "name")),
        *((name, int64) for name in ("graph", "node", "value", "line")),
        *((name, c_char_p) for name in ("member", "location", "fix", "kernel", "declined")),
    )


class Size(ctypes.Structure):
    _fields_ = (("number", int64), ("expression", c_char_p))


class Tensor(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("container", c_char_p),
        ("graph", int64),
        ("value", int64),
        ("rank", int64),
        ("shape", POINTER(Size)),
        ("is_input", c_bool),
        ("is_output", c_bool),
        ("is_constant", c_bool),
    )


class Totals(ctypes.Structure):
    _fields_ = (
        ("device_nodes", c_size_t),
        ("cpu_nodes", c_size_t),
        ("folded_nodes", c_size_t),
        ("partitions", c_size_t),
        ("macs", c_double),
        ("cpu_macs", c_double),
    )


class Seat(ctypes.Structure):
    _fields_ = (
        ("graph", int64),
        ("node", int64),
        ("op", c_char_p),
        ("name", c_char_p),
        ("on", c_char_p),
        ("partition", int64),
        ("macs", c_double),
        ("reasons", c_void_p),
        ("reason_count", c_size_t),
    )


class Crossing(ctypes.Structure):
    _fields_ = (
        ("graph", int64),
        ("value", int64),
        ("name", c_char_p),
        ("bytes", int64),
        ("from", int64),
        ("to", int64),
    )


class Obstacle(ctypes.Structure):
    _fields_ = (("seats", POINTER(c_void_p)), ("seat_count", c_size_t), ("mended", POINTER(Totals)))


def listed(item: Callable[[int], _Item | None]) -> list[_Item]:
    """What a function gives for each index in turn, until it gives NULL."""
    items: list[_Item] = []
    while found := item(len(items)):
        items.append(found)
    return items


def ids(numbers: list[int]) -> "ctypes.Array[nnvet_id]":
    return (nnvet_id * len(numbers))(*numbers)


def sizes(numbers: list[int]) -> "ctypes.Array[int64]":
    return (int64 * len(numbers))(*numbers)


def pointers(addresses: list[int]) -> "ctypes.Array[c_void_p]":
    return (c_void_p * len(addresses))(*addresses)


_model = _needs = _folder = _options = _report = _shapes = _edit = _graph = _run = _stream = (
    c_void_p
)
_device = _placement = _diff = _summary = _sarif = _workspace = _results = _capture = c_void_p

# The result, and then the parameters.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "nnvet_version": (c_char_p,),
    "nnvet_model_open": (_model, c_char_p),
    "nnvet_model_from_bytes": (_model, c_char_p, c_size_t),
    "nnvet_model_free": (None, _model),
    "nnvet_model_has_graph": (c_bool, _model),
    "nnvet_model_is_package": (c_bool, _model),
    "nnvet_model_suits": (c_bool, _model, _options),
    "nnvet_model_write_text": (c_bool, _model, _stream),
    "nnvet_needs_new": (_needs, _model, _options),
    "nnvet_needs_free": (None, _needs),
    "nnvet_needs_write": (c_bool, _needs, c_char_p, c_int, _stream),
    "nnvet_path_looks_like_model": (c_bool, c_char_p),
    "nnvet_folder_open": (_folder, c_char_p),
    "nnvet_folder_free": (None, _folder),
    "nnvet_folder_entry": (POINTER(Entry), _folder, c_size_t),
    "nnvet_folder_open_model": (_model, _folder, c_size_t),
    "nnvet_target_name": (c_char_p, c_size_t),
    "nnvet_options_new": (_options,),
    "nnvet_options_free": (None, _options),
    "nnvet_options_set_target": (c_bool, _options, c_char_p),
    "nnvet_options_set_strict": (None, _options, c_bool),
    "nnvet_options_accept": (c_bool, _options, c_char_p),
    "nnvet_options_set_delegates": (None, _options, c_bool),
    "nnvet_options_set_lenient": (None, _options, c_bool),
    "nnvet_options_set_arena_size": (None, _options, uint64),
    "nnvet_options_set_pointer_bits": (c_bool, _options, c_uint),
    "nnvet_options_set_npu": (c_bool, _options, c_char_p),
    "nnvet_options_read_resolver": (c_long, _options, c_char_p),
    "nnvet_options_add_tosa_profile": (c_bool, _options, c_char_p),
    "nnvet_options_add_tosa_extension": (c_bool, _options, c_char_p),
    "nnvet_options_set_tosa_level": (c_bool, _options, c_char_p),
    "nnvet_options_ignore": (c_bool, _options, c_char_p),
    "nnvet_options_set_input_shape": (c_bool, _options, c_char_p, POINTER(int64), c_size_t),
    "nnvet_options_set_size": (c_bool, _options, c_char_p, int64, int64),
    "nnvet_shapes_new": (_shapes, _model, _options),
    "nnvet_shapes_free": (None, _shapes),
    "nnvet_shapes_report": (_report, _shapes),
    "nnvet_shapes_tensor": (c_void_p, _shapes, c_size_t),
    "nnvet_shapes_write": (c_bool, _shapes, c_char_p, c_int, _stream),
    "nnvet_device_name": (c_char_p, c_size_t),
    "nnvet_device_open": (_device, c_char_p),
    "nnvet_device_free": (None, _device),
    "nnvet_device_error": (c_char_p, _device),
    "nnvet_device_write": (c_bool, _device, _stream),
    "nnvet_place": (_placement, _model, _device, _options, c_bool),
    "nnvet_placement_free": (None, _placement),
    "nnvet_placement_report": (_report, _placement),
    "nnvet_placement_is_refused": (c_bool, _placement),
    "nnvet_placement_check_errors": (c_size_t, _placement),
    "nnvet_placement_totals": (POINTER(Totals), _placement),
    "nnvet_placement_seat": (c_void_p, _placement, c_size_t),
    "nnvet_placement_crossing": (c_void_p, _placement, c_size_t),
    "nnvet_placement_obstacle": (POINTER(Obstacle), _placement, c_size_t),
    "nnvet_placement_write": (c_bool, _placement, c_char_p, c_int, _stream),
    "nnvet_diff_new": (_diff, _model, _model, _options, _device),
    "nnvet_diff_free": (None, _diff),
    "nnvet_diff_refusal": (_report, _diff, c_bool),
    "nnvet_diff_write": (c_bool, _diff, c_char_p, c_char_p, c_int, _stream),
    "nnvet_summary_new": (_summary, _model, _options),
    "nnvet_summary_free": (None, _summary),
    "nnvet_summary_report": (_report, _summary),
    "nnvet_summary_write": (c_bool, _summary, c_char_p, c_int, _stream),
    "nnvet_check": (_report, _model, _options),
    "nnvet_report_free": (None, _report),
    "nnvet_report_verdict": (c_int, _report),
    "nnvet_report_write": (c_bool, _report, c_char_p, c_int, _stream),
    "nnvet_report_write_totals": (c_bool, _report, c_char_p, _stream),
    "nnvet_report_finding_count": (c_size_t, _report),
    "nnvet_report_finding": (c_void_p, _report, c_size_t),
    "nnvet_workspace_new": (_workspace, c_char_p, c_char_p, c_int),
    "nnvet_workspace_free": (None, _workspace),
    "nnvet_workspace_error": (c_char_p, _workspace),
    "nnvet_workspace_add": (c_bool, _workspace, c_char_p),
    "nnvet_workspace_check": (_results, _workspace, c_char_p, _model, POINTER(_options), c_size_t),
    "nnvet_workspace_record": (c_bool, _workspace, _results),
    "nnvet_workspace_finish": (c_bool, _workspace),
    "nnvet_workspace_write": (c_bool, _workspace, c_int, _stream),
    "nnvet_results_free": (None, _results),
    "nnvet_results_count": (c_size_t, _results),
    "nnvet_results_reports": (POINTER(_report), _results),
    "nnvet_sarif_new": (_sarif, _stream),
    "nnvet_sarif_add": (c_bool, _sarif, POINTER(_report), c_size_t, c_char_p),
    "nnvet_sarif_finish": (c_bool, _sarif),
    "nnvet_sarif_free": (None, _sarif),
    "nnvet_write_html": (c_bool, POINTER(_report), c_size_t, c_char_p, _stream),
    "nnvet_write_dot": (c_bool, POINTER(_report), c_size_t, c_char_p, _stream),
    "nnvet_write_explanation": (c_bool, c_char_p, _stream),
    "nnvet_edit_open": (_edit, _model),
    "nnvet_edit_free": (None, _edit),
    "nnvet_edit_error": (c_char_p, _edit),
    "nnvet_edit_graph": (_graph, _edit, c_size_t),
    "nnvet_describe_node": (c_void_p, _graph, nnvet_id),
    "nnvet_describe_value": (c_void_p, _graph, nnvet_id),
    "nnvet_find_value": (nnvet_id, _graph, c_char_p),
    "nnvet_edit_fix_for": (c_bool, _edit, _options, c_bool, _device),
    "nnvet_edit_extract": (c_bool, _graph, _options, POINTER(Excerpt)),
    "nnvet_edit_write_changes": (c_bool, _edit, c_char_p, c_char_p, _report, c_int, _stream),
    "nnvet_edit_save": (_model, _edit, c_char_p),
    "nnvet_run_new": (_run, _model, _options, c_int),
    "nnvet_run_free": (None, _run),
    "nnvet_run_report": (_report, _run),
    "nnvet_run_error": (c_char_p, _run),
    "nnvet_run_set_memory_limit": (None, _run, uint64),
    "nnvet_run_set_iteration_limit": (None, _run, uint64),
    "nnvet_run_set_threads": (None, _run, c_uint),
    "nnvet_run_set_plain": (None, _run, c_bool),
    "nnvet_run_set_lenient": (None, _run, c_bool),
    "nnvet_run_set_dump": (c_bool, _run, c_char_p, c_char_p),
    "nnvet_run_port": (POINTER(Port), _run, c_size_t),
    "nnvet_run_feed": (c_bool, _run, c_size_t, POINTER(Array)),
    "nnvet_run_feed_scaled": (c_bool, _run, c_size_t, POINTER(Array), POINTER(Array)),
    "nnvet_run_execute": (c_int, _run),
    "nnvet_run_fetch": (c_bool, _run, c_size_t, c_void_p),
    "nnvet_run_fetch_scales": (c_bool, _run, c_size_t, c_void_p),
    "nnvet_capture_new": (_capture,),
    "nnvet_capture_free": (None, _capture),
    "nnvet_capture_stream": (_stream, _capture),
    "nnvet_capture_text": (c_char_p, _capture),
}

_FILE = {"darwin": "libnnvet.0.dylib", "win32": "libnnvet.dll"}.get(sys.platform, "libnnvet.so.0")

library = ctypes.CDLL(str(Path(__file__).with_name(_FILE)), use_errno=True)
for _name, (_result, *_parameters) in _PROTOTYPES.items():
    _function = getattr(library, _name)
    _function.restype = _result
    _function.argtypes = _parameters
