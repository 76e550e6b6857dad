"""Settings dataclasses as ROS parameters."""

from collections.abc import Mapping
from typing import Any, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from quoridor_core import addresses
from quoridor_core.errors import SettingError
from quoridor_core.settings import Spec, specs, with_values
from quoridor_ros.live_parameters import remembered

S = TypeVar("S")

# A parameter file may say `format_version: 1` under `/**`; one that does not is version 1.
FORMAT_VERSION = 1
# A launch's SetParameter reaches every node. This one lists those that are meant for others.
FOR_OTHERS = "parameters_of_other_nodes"
_NOT_SETTINGS = (
    "use_sim_time",
    "start_type_description_service",
    "qos_overrides",
    "format_version",
    FOR_OTHERS,
)


def is_setting(name: str) -> bool:
    return name.split(".")[0] not in _NOT_SETTINGS


def settings_from(defaults: S, values: Mapping[str, Any]) -> S:
    """Check one node's part of a parameter file."""
    if (version := values.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise SettingError(f"Parameter format_version is {version}; this release reads only 1.")
    own = values.keys() - values.get(FOR_OTHERS, ())
    return with_values(defaults, {n: v for n, v in values.items() if n in own and is_setting(n)})


def declare_settings(node: Node, defaults: S) -> S:
    """Checks the node's overrides, and declares them."""
    # rclpy's public way to list them is to declare them all, which would publish a secret.
    given = {name: parameter.value for name, parameter in node._parameter_overrides.items()}
    settings = settings_from(defaults, given | remembered())
    for name, spec in specs(defaults).items():
        value = spec.default if spec.secret else getattr(settings, name)
        value = list(value) if isinstance(value, tuple) else value
        value = addresses.shown(value) if isinstance(value, str) else value
        node.declare_parameter(name, value, _descriptor(spec), ignore_override=True)
    return settings


def _descriptor(spec: Spec) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(description=spec.description, read_only=not spec.live)
    if spec.choices:
        descriptor.additional_constraints = f"One of: {', '.join(spec.choices)}"
    if spec.low is not None and spec.high is not None:
        if isinstance(spec.default, tuple):
            descriptor.additional_constraints = f"Each from {spec.low:g} to {spec.high:g}"
        elif isinstance(spec.default, float):
            bounds = FloatingPointRange(from_value=float(spec.low), to_value=float(spec.high))
            descriptor.floating_point_range = [bounds]
        else:
            bounds = IntegerRange(from_value=int(spec.low), to_value=int(spec.high), step=1)
            descriptor.integer_range = [bounds]
    return descriptor
