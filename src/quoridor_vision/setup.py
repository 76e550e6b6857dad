from setuptools import find_packages, setup

NAME = "quoridor_vision"

setup(
    name=NAME,
    version="0.3.0",
    packages=find_packages(exclude=["test"]),
    package_data={f"{NAME}.guard": ["weights/*.onnx"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "camera_node = quoridor_vision.camera_node:main",
            "vision_node = quoridor_vision.vision_node:main",
        ]
    },
)
