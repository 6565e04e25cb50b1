<?xml version="1.0"?>
<!DOCTYPE beans>
<beans version="1"><settings size="8x8"/><!-- A comment. --><description>A &amp; B &#65;</description>
<bean id="p" class="GPlane" scope="prototype"><property name="m_strTexturePath" value="grey.png"/></bean>
<bean class="GView"><property name="m_lpModels"><list><ref bean="p"/>
<bean class="GGlobe"><property name="m_dAlfa" value="90"/><property name="m_dBeta"><value>45</value></property>
<property name="position" value="0 1 0"/></bean></list></property></bean></beans>
