#define VERTEX 1
#define love_Position gl_Position
#define love_PointSize gl_PointSize
#define love_VertexID gl_VertexID
#define love_InstanceID gl_InstanceID

attribute vec4 VertexPosition;
attribute vec4 VertexTexCoord;
attribute vec4 VertexColor;
attribute vec4 ConstantColor;
