"""Starts Standin's ROS 2 node, robot_state_publisher and RViz. See docs/ros.md."""

import os
import shutil
import subprocess
from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

HERE = Path(__file__).resolve().parent
SWITCH = ['true', 'false', 'True', 'False', '1', '0']


def standin_node(value, is_on):
    arguments = [str(HERE.parent / 'dist' / 'cli' / 'main.js'), 'serve', value('source'), '--publish', 'ros2']
    for flag, name in [('--character', 'model'), ('--mapping', 'mapping'), ('--host', 'host'), ('--port', 'port')]:
        if value(name):
            arguments += [flag, os.path.expanduser(value(name))]
    drives = is_on('self_joint_publisher')
    return Node(
        executable=shutil.which('node') or 'node',
        exec_name='standin',
        arguments=arguments,
        # publish_idle lets RViz show the character before anyone is in view.
        parameters=[{'publish_idle': True, 'self_joint_publisher': drives, 'use_sim_time': is_on('use_sim_time')}],
        # With both, the mapping moves the sliders, and the sliders publish the joints.
        remappings=[('joint_states', 'mapped_joint_states')] if drives and is_on('gui') else [],
        output='screen',
        on_exit=Shutdown(),
    )


def nodes(context):
    def value(name):
        return LaunchConfiguration(name).perform(context)

    def is_on(name):
        return value(name).lower() in ('true', '1')

    def node(package, parameters=None, **options):
        parameters = [{'use_sim_time': is_on('use_sim_time'), **(parameters or {})}]
        return Node(package=package, executable=package, parameters=parameters, **options)

    started = [standin_node(value, is_on)]
    # robot_state_publisher takes the model as a parameter, and must not publish it over Standin's.
    started.append(
        node(
            'robot_state_publisher',
            {'robot_description': description(value('model')), 'publish_frequency': 120.0},
            remappings=[('robot_description', '~/robot_description')],
        )
    )
    if is_on('gui'):
        sources = {'source_list': ['mapped_joint_states'], 'rate': 30} if is_on('self_joint_publisher') else {}
        started.append(node('joint_state_publisher_gui', sources))
    elif not is_on('self_joint_publisher'):
        started.append(node('joint_state_publisher'))
    if is_on('use_rviz'):
        started.append(node('rviz2', arguments=['-d', str(HERE / 'standin.rviz')]))
    return started


def description(model):
    """The model as Standin reads it, so that xacro and built-in names need nothing else installed."""
    command = [shutil.which('node') or 'node', str(HERE / 'describe.mjs'), os.path.expanduser(model)]
    result = subprocess.run(command, capture_output=True, encoding='utf-8')
    if result.returncode != 0:
        raise RuntimeError(result.stderr.strip())
    return ParameterValue(result.stdout, value_type=str)


def generate_launch_description():
    def switch(name, default, what):
        return DeclareLaunchArgument(name, default_value=default, choices=SWITCH, description=what)

    return LaunchDescription(
        [
            DeclareLaunchArgument('model', default_value='stand', description='A URDF, xacro or MJCF file'),
            DeclareLaunchArgument('mapping', default_value='', description="A mapping file; by default the model's own"),
            DeclareLaunchArgument('source', default_value='ros2', description='ros2, ros1, webcam, demo or a recording'),
            DeclareLaunchArgument('host', default_value='', description="The dashboard's address"),
            DeclareLaunchArgument('port', default_value='', description="The dashboard's port"),
            switch('use_rviz', 'true', 'Start RViz'),
            switch('gui', 'false', 'Show a slider for each joint'),
            switch('self_joint_publisher', 'true', 'Let the mapping drive the joints'),
            switch('use_sim_time', 'false', 'Take the time from /clock'),
            OpaqueFunction(function=nodes),
        ]
    )
